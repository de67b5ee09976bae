# A dungeon of 30 rooms that can be won, and that a player can still lose. `spotflood softlock --fix` finds the trap and repairs it.
name: The Drowned Bellfoundry
start: Gatehouse
goal: Great_Bell_Rung
tricks: [chain_jump]
context:
  sluice: {options: [shut, open], start: shut}
  scrip: {max: 60}
collect:
  Pay_Packet: ^scrip += 20
helpers:
  $flooded: ^sluice == 'open'
  $drained: ^sluice == 'shut'

areas:
  Yard level:
    spots:
      Gatehouse:
        exits: [{to: Courtyard, both: true}]
      Courtyard:
        exits:
          - {to: Counting house, both: true}
          - {to: Stables, both: true}
          - {to: Well house, both: true}
          - {to: Casting floor, key: Iron_Key}
      Counting house:
        locations: {Desk: Pay_Packet, Ledger shelf: Foundry_Map}
        exits: [{to: Company store, both: true}]
      Company store:
        locations:
          Counter: {item: Lantern, price: {scrip: 20}}
          Back shelf: {item: Tonic, price: {scrip: 20}}
      Well house:
        locations: {Bucket: Tonic}
      Stables:
        locations: {Manger: Iron_Key}
        exits: [{to: Hayloft, both: true}]
      Hayloft:
        locations: {Bedroll: Pay_Packet}

  Works:
    spots:
      Casting floor:
        exits:
          - {to: Sand store, both: true}
          - {to: Sluice room, both: true}
          - {to: Pattern shop, key: Iron_Key}
          - {to: Cellar stair, req: Lantern, back: true}
          - {to: Gantry, req: Tongs or chain_jump, back: true}
      Sand store:
        locations: {Sieve: Iron_Key}
      Sluice room:
        actions:
          Open the sluice: {do: ^sluice = 'open'}
          Shut the sluice: {do: ^sluice = 'shut'}
      Pattern shop:
        locations: {Bench: Mallet}
        exits: [{to: Drying room, both: true}]
      Drying room:
        locations: {Old mould: {item: Iron_Key, req: Mallet}}
      Gantry:
        locations: {Crane cab: Tonic}
        exits: [{to: Furnace top, req: Tongs, both: true}]
      Furnace top:
        exits: [Furnace]                              # down the charging chute
      Furnace:
        locations: {Crucible: Clapper}
        exits: [{to: Ash pit, both: true}]
      Ash pit:
        exits: [{to: Casting floor, req: Mallet}]     # the grate opens from inside

  Cellars:
    spots:
      Cellar stair:
        exits:
          - {to: Coal hole, req: Mallet, both: true}
          - {to: Mill race, req: $drained, both: true}
          - {to: Barge dock, req: $flooded, both: true}
      Coal hole:
        locations: {Scuttle: Tonic}
      Mill race:
        exits: [{to: Wheel pit, both: true}]
      Wheel pit:
        locations: {Axle box: {item: Tower_Key, req: Bell_Rope}}
      Barge dock:
        exits: [{to: Smithy, req: Mallet, both: true}, {to: Tool crib, key: Iron_Key}]
      Smithy:
        locations: {Anvil: Tongs}
      Tool crib:
        locations: {Peg: Iron_Key}
        exits: [{to: Foreman's office, key: Iron_Key}]
      Foreman's office:
        locations: {Safe: Bell_Rope, Coat: {item: Iron_Key, req: Tongs}}

  Tower:
    spots:
      Tower foot:
        exits:
          - {to: Courtyard, key: Tower_Key}
          - {to: Ringing chamber, both: true}
      Ringing chamber:
        exits: [{to: Clock room, key: Iron_Key}]
      Clock room:
        locations: {Escapement: {event: Clock_Stopped, req: Tongs}}
        exits: [{to: Louvres, req: Clock_Stopped, both: true}]
      Louvres:
        locations: {Nest: Tonic}
        exits: [{to: Belfry, req: Bell_Rope and Clapper}, Courtyard]
      Belfry:
        locations: {Great bell: {event: Great_Bell_Rung}}
        exits: [{to: Spire, both: true}]
      Spire:
        locations: {Weathercock: Golden_Cockerel}
