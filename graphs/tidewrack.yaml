# The lighthouse has gone dark. Fetch its lens from the drowned abbey, and light it again.
name: Tidewrack
start: Jetty
goal: Beacon_Lit

tricks:
  - ledge_hop                                   # jump the broken gallery stairs
  - current_riding                              # let the undertow do the swimming

context:
  form: {options: [human, seal]}                # with the Sealskin, changed at the water's edge
  hand: {options: [free, lantern, hook]}        # one tool at a time, and a seal has no hands
  breath: {max: 40 + 20 * $count(Deep_Lung), start: 40}
  coins: {max: 99}
  bell: {spot: null}                            # the last bell rung
  charted: {start: false}                       # the way through the reef, once seen from above

helpers:
  $human: ^form == 'human'
  $seal: ^form == 'seal'
  $light: $human and ^hand == 'lantern'
  $swing: $human and ^hand == 'hook'
  $dark: $light or ($human and Cats_Eye)
  $armed: $human and (Harpoon or Cutlass)
  $breathe:action: ^breath = 100

collect:
  Purse: ^coins += 10
  Pearl: ^coins += 25

anywhere:
  Hold the lantern: {req: Lantern and $human, do: ^hand = 'lantern'}
  Hold the hook: {req: Grapnel and $human, do: ^hand = 'hook'}
  Follow the bell: {req: Handbell and $human, to: ^bell}
  Drift to the harbour: {req: WITHIN `Sea`, to: Harbour mouth}   # so that no dive ends for want of breath

areas:
  Village:
    spots:
      Jetty:
        exits:
          - {to: Quay, both: true}
          - {to: Harbour mouth, req: $seal, both: true}
        actions:
          Slip into the skin: &to_seal {req: Sealskin, do: ^form = 'seal'; ^hand = 'free'; $breathe}
          Shed the skin: &to_human {do: ^form = 'human'}
      Quay:
        exits:
          - {to: Market, req: $human, both: true}
          - {to: Net loft, req: $human, both: true}
          - {to: Shingle, both: true}
        locations: {Lobster pot: Purse}
      Net loft:
        locations:
          Rafters: {item: Harpoon, req: $swing}
      Market:
        exits:
          - {to: Chandlery, both: true}
          - {to: Inn, both: true}
          - {to: Chapel, both: true}
          - {to: Cliff path, both: true}
      Chandlery:
        locations:
          Shelf: {item: Lantern, price: {coins: 20}}
          Wall: {item: Grapnel, price: {coins: 30}}
          Cabinet: {item: Handbell, price: {coins: 25}, req: Lantern}   # or it could take the Lantern's coins
      Inn:
        exits:
          - {to: Inn cellar, req: $dark, back: true}
        locations: {Dice table: Purse}
      Inn cellar:
        locations: {Sea chest: Sealskin}
      Chapel:
        actions:
          Ring the bell: &ring {req: $human, do: ^bell = ^position}

  Headland:
    spots:
      Cliff path:
        exits:
          - {to: Sheepfold, both: true}
          - {to: Lighthouse door, both: true}
          - Shingle                             # a scree slope, down only
      Sheepfold:
        exits:
          - {to: Standing stones, both: true}
          - {to: Hermit's hut, both: true}
        locations: {Trough: Purse}
      Hermit's hut:
        locations:
          Hermit: {item: Cats_Eye, req: Abbey_Hymnal}
      Standing stones:
        exits:
          - {to: Barrow, req: $dark, both: true}
          - {to: Gull stack, req: $swing, both: true}
      Barrow:
        locations: {Grave goods: Pearl}
      Gull stack:
        locations: {Nest: Purse}
        actions:
          Study the reef: {do: ^charted = true}

  Shore:
    spots:
      Shingle:
        exits:
          - {to: Rock pools, both: true}
      Rock pools:
        exits:
          - {to: Cave mouth, req: $human, both: true}
        locations: {Crab hole: Purse}
      Cave mouth:
        exits:
          - {to: Smugglers' tunnel, req: $dark, both: true}
      Smugglers' tunnel:
        exits:
          - {to: Smugglers' den, both: true}
          - {to: Blowhole, req: $swing, back: true}
      Smugglers' den:
        locations: {Rack: Cutlass, Strongbox: Purse}
      Blowhole:
        locations: {Ledge: Deep_Lung}

  Sea:
    spots:
      Harbour mouth:
        enter: $breathe
        exits:
          - {to: Buoy, both: true}
          - {to: Kelp forest, price: {breath: 10}, both: true}
      Kelp forest:
        exits:
          - {to: Oyster bed, price: {breath: 10}, both: true}
      Oyster bed:
        locations: {Great oyster: Pearl}
      Buoy:
        enter: $breathe
        exits:
          - {to: Seal rocks, both: true}
          - {to: Wreck deck, price: {breath: 10}, both: true}
          - {to: Reef gap, req: ^charted, both: true}
      Seal rocks:
        locations: {Old bull: Deep_Lung}
      Wreck deck:
        exits:
          - {to: Wreck hold, price: {breath: 10}, both: true}
      Wreck hold:
        exits:
          - {to: Captain's cabin, price: {breath: 10}, both: true}
        locations: {Ballast: Abbey_Key}
      Captain's cabin:
        locations: {Locker: Deep_Lung}
      Reef gap:
        enter: $breathe
        exits:
          - {to: Trench, price: {breath: 30}, both: true}
          - {to: Trench, req: current_riding, price: {breath: 10}}
      Trench:
        exits:
          - {to: Sunken gate, price: {breath: 25}, both: true}
      Sunken gate:
        exits:
          - {to: Font, price: {breath: 20}, both: true}

  Abbey:
    spots:
      Font:
        enter: $breathe
        exits:
          - {to: Nave, req: $human, both: true}
        actions: {Slip into the skin: *to_seal, Shed the skin: *to_human}
      Nave:
        exits:
          - {to: Cloister, both: true}
          - {to: Belfry, req: $swing, back: true}
          - {to: Choir, key: Abbey_Key}
      Belfry:
        actions: {Ring the bell: *ring}
      Cloister:
        exits:
          - {to: Refectory, both: true}
          - {to: Dormitory, both: true}
          - {to: Library, key: Abbey_Key}
      Refectory:
        exits:
          - {to: Kitchen, both: true}
      Kitchen:
        locations:
          Conger: {item: Abbey_Key, req: $armed}
      Dormitory:
        locations:
          Straw bed: {item: Abbey_Key, req: $dark}
      Library:
        locations: {Lectern: Abbey_Hymnal}
      Choir:
        exits:
          - {to: Crypt stair, req: $dark, both: true}
    areas:
      Undercroft:
        spots:
          Crypt stair:
            exits:
              - {to: Ossuary, both: true}
          Ossuary:
            exits:
              - {to: Cistern, both: true}
              - {to: Abbot's tomb, key: Abbey_Key}
          Cistern:
            locations:
              Silt: {item: Pearl, req: $light}
          Abbot's tomb:
            exits:
              - {to: Reliquary, req: Abbot_Laid, both: true}
            locations:
              Drowned abbot: {event: Abbot_Laid, req: $armed}
          Reliquary:
            exits:
              - Font                            # the drain
            locations: {Casket: Great_Lens}

  Lighthouse:
    spots:
      Lighthouse door:
        exits:
          - {to: Keeper's room, both: true}
      Keeper's room:
        exits:
          - {to: Oil store, req: $dark, both: true}
          - {to: Spiral stair, both: true}
      Oil store:
        locations: {Barrel: Lamp_Oil}
      Spiral stair:
        exits:
          - {to: Gallery, req: $swing or ledge_hop, back: true}
      Gallery:
        exits:
          - {to: Lamp room, both: true}
      Lamp room:
        locations:
          Beacon: {event: Beacon_Lit, req: Great_Lens and Lamp_Oil and $light}
