# An overworld and four dungeons, with hearts, bombs, a farm, a tide, crystal switches and a last door that shuts behind you.
name: Emberfen
start: Hearth
goal: {at: Dawn terrace, req: Warden_Down}

tricks: [bomb_jump, ledge_grab]

context:
  hearts: {max: 3 + $count(Heart), start: 3, on_empty: {name: Wake at the shrine, do: ^hearts = 3, to: ^shrine}}
  bombs: {max: 5 * $count(Bomb_Bag)}
  shells: {max: 50 + 100 * $count(Big_Purse)}
  tide: {options: [in, out]}
  crystal: {options: [red, blue]}
  shrine: {spot: Hearth}
  bridge: {start: false}

helpers:
  $pray:action: ^hearts = 99; ^shrine = ^position
  $fight: Sickle or Maul
  $shoot: Sling or Boomerang
  $ebb: ^tide == 'out'
  $wade: $ebb or Fins
  $leap: Vault_Pole or ledge_grab

collect:
  Heart: ^hearts = 99
  Conch: ^shells += 20

areas:
  Village:
    spots:
      Hearth:
        exits: [{to: Green, both: true}]
        actions: {Pray: &pray {do: $pray, saves: true}}
      Green:
        exits:
          - {to: Smithy, both: true}
          - {to: Stalls, both: true}
          - {to: Mill lane, both: true}
          - {to: North gate, both: true}
          - {to: Slipway, both: true}
      Smithy:
        locations: {Apprentice's gift: {item: Sickle, forced: true}}
      Stalls:
        locations:
          Powder seller: {item: Bomb_Bag, price: {shells: 40}}
          Tanner: {item: Big_Purse, price: {shells: 50}}
          Healer: {item: Heart, price: {shells: 120}}
          Mapmaker: {item: Chart, price: {shells: 30}}
        actions: {Buy bombs: {req: Bomb_Bag, price: {shells: 10}, do: ^bombs = 99}}
      Mill lane:
        exits: [{to: Mill, both: true}, {to: Reed field, both: true}]
      Mill:
        exits: [{to: Mill loft, req: $leap, back: true}]
        actions: {Lower the bridge: {req: Crank, do: ^bridge = true}}
      Mill loft:
        locations: {Sack: Conch}
      Reed field:
        actions: {Cut reeds: {req: $fight, do: ^shells += 5}}
      North gate:
        exits: [{to: Heath path, req: $fight, back: true}]
      Slipway:
        exits: [{to: Strand, both: true}, {to: Causeway, both: true}]

  Fen:
    spots:
      Causeway:
        exits: [{to: Eel traps, both: true}, {to: Stilt house, req: $wade, both: true}]
      Eel traps:
        exits: [{to: Mire, both: true}]
      Mire:
        enter: ^hearts -= 1
        exits: [{to: Tussock, both: true}, {to: Sunken bell, req: Fins, both: true}]
      Tussock:
        exits: [{to: Peat cutting, req: $leap, back: true}]
      Peat cutting:
        exits: [Reed field]
        locations: {Bog oak: Conch}
      Sunken bell:
        locations: {Clapper: Charm}
      Stilt house:
        exits: [{to: Smoke room, both: true}, {to: Punt, both: true}]
      Smoke room:
        locations: {Fenwife: {item: Heart, req: Charm}}
      Punt:
        exits: [{to: Heronry, req: ^tide == 'in', back: true}]
      Heronry:
        locations: {Nest: {item: Conch, req: $shoot}}

  Heath:
    spots:
      Heath path:
        exits: [{to: Cairn, both: true}, {to: Gorse maze, both: true}, {to: Ford, both: true}]
      Cairn:
        exits: [{to: Cairn hollow, first_price: {bombs: 1}, both: true}]
        actions: {Pray: *pray}
      Cairn hollow:
        locations: {Urn: Heart}
      Gorse maze:
        enter: ^hearts -= 1
        exits: [{to: Barrow mouth, both: true}, {to: Hare's form, both: true}]
      Hare's form:
        locations: {Burrow: Conch}
      Ford:
        exits: [{to: East bank, req: ^bridge or Fins, both: true}]
      East bank:
        exits: [{to: Kiln road, both: true}, {to: Orchard, both: true}, {to: Scree, both: true}]
      Orchard:
        locations: {High bough: {item: Conch, req: $shoot}}
      Kiln road:
        exits: [{to: Kiln door, first_price: {bombs: 2}, both: true}]
      Scree:
        exits: [{to: Goat track, req: $leap, back: true}]
      Goat track:
        exits: [{to: Windy ledge, both: true}, {to: Summit, both: true}]
      Windy ledge:
        exits: [Heath path]
        locations: {Eyrie: Conch}
      Summit:
        exits: [{to: Aerie porch, req: Maul, both: true}, {to: Seal court, both: true}]
        actions: {Pray: *pray}
      Seal court:
        exits: [{to: Long stair, key: "Seal{4}"}]

  Shore:
    spots:
      Strand:
        exits: [{to: Moon stone, both: true}, {to: Sandbar, req: $wade, back: true}, {to: Dunes, both: true}]
      Moon stone:
        actions:
          Call the ebb: {req: Flute, do: ^tide = 'out'}
          Call the flood: {req: Flute, do: ^tide = 'in'}
      Dunes:
        exits: [{to: Wreck, both: true}, {to: Sinkhole, both: true}]
      Wreck:
        locations: {Locker: {item: Crank, req: $shoot}}
      Sinkhole:
        exits: [Sea cave]
      Sea cave:
        exits: [{to: Blowhole, both: true}]
        locations: {Drift: Conch}
      Blowhole:
        enter: ^hearts -= 1
        exits: [{to: Strand, req: $wade}]
      Sandbar:
        exits: [{to: Gull rock, both: true}, {to: Grotto steps, req: $ebb, back: true}]   # or the tide could strand a shrine
      Gull rock:
        exits: [{to: Reef, req: Fins, both: true}]
      Reef:
        locations: {Clam: Heart}

  Barrow:
    spots:
      Barrow mouth:
        exits: [{to: Barrow hall, both: true}]
      Barrow hall:
        exits:
          - {to: West niche, both: true}
          - {to: Bone room, key: Barrow_Key}
          - {to: Root cellar, both: true}
      West niche:
        locations: {Jar: Barrow_Key}
      Root cellar:
        exits: [{to: Rat run, both: true}]
      Rat run:
        locations: {Rats: {item: Barrow_Key, req: $fight}}
      Bone room:
        exits: [{to: Armoury, key: Barrow_Key}, {to: Gallery, both: true}]
      Armoury:
        locations: {Rack: Sling}
      Gallery:
        exits: [{to: Eye room, req: $shoot, both: true}, Root cellar]
      Eye room:
        exits: [{to: Wight's door, key: Barrow_Key}]
        locations: {Socket: Barrow_Key}
      Wight's door:
        exits: [Wight's tomb]
      Wight's tomb:
        exits: [{to: Barrow hoard, req: Wight_Down}]
        locations: {Wight: {event: Wight_Down, req: $fight and $shoot}}
      Barrow hoard:
        exits: [Barrow mouth]
        locations: {Plinth: Seal, Case: Flute}

  Grotto:
    spots:
      Grotto steps:
        exits: [{to: Grotto pool, both: true}]
        actions: {Pray: *pray}
      Grotto pool:
        exits:
          - {to: Crab gallery, both: true}
          - {to: Sluice, key: Grotto_Key}
          - {to: Deep channel, req: Fins, both: true}
      Crab gallery:
        exits: [{to: Urchin bed, both: true}]
        locations: {Crab: {item: Grotto_Key, req: $fight}}
      Urchin bed:
        enter: ^hearts -= 1
        locations: {Spines: Conch}
      Sluice:
        exits: [{to: Cracked cistern, first_price: {bombs: 1}, both: true}, {to: Drain, both: true}]
      Cracked cistern:
        locations: {Chest: Fins}
      Drain:
        exits: [Grotto pool]
        locations: {Grate: Grotto_Key}
      Deep channel:
        exits: [{to: Air pocket, both: true}, {to: Pearl vault, key: Grotto_Key}]
      Air pocket:
        exits: [{to: Eel's gate, key: Grotto_Key}]
        locations: {Ledge: Grotto_Key}
      Pearl vault:
        locations: {Oyster: Boomerang}
      Eel's gate:
        exits: [{to: Eel's den, both: true}]
      Eel's den:
        exits: [{to: Grotto shrine, req: Eel_Down, both: true}]
        locations: {Eel: {event: Eel_Down, req: $fight}}
      Grotto shrine:
        locations: {Plinth: Seal}

  Kiln:
    enter: ^crystal = 'red'
    spots:
      Kiln door:
        exits: [{to: Kiln floor, both: true}]
      Kiln floor:
        exits:
          - {to: Red store, req: ^crystal == 'red', both: true}
          - {to: Blue store, req: ^crystal == 'blue', both: true}
          - {to: Flue, key: Kiln_Key}
        actions:
          Strike it blue: &blue {req: $fight, do: ^crystal = 'blue'}
          Strike it red: &red {req: $fight, do: ^crystal = 'red'}
      Red store:
        locations: {Crate: Kiln_Key}
      Blue store:
        exits: [{to: Ash pit, both: true}]
      Ash pit:
        enter: ^hearts -= 1
        locations: {Cinders: Kiln_Key}
      Flue:
        exits: [{to: Bellows, both: true}, {to: Glaze room, req: ^crystal == 'blue', both: true}]
      Bellows:
        exits: [{to: Pole room, key: Kiln_Key}]
        actions: {Strike it blue: *blue, Strike it red: *red}
      Pole room:
        locations: {Stand: Vault_Pole}
      Glaze room:
        exits: [{to: Lava walk, req: Vault_Pole or bomb_jump and Bomb_Bag, both: true}]
      Lava walk:
        enter: ^hearts -= 1
        exits: [{to: Crucible, both: true}]
      Crucible:
        exits: [{to: Kiln heart, req: Salamander_Down, both: true}]
        locations: {Salamander: {event: Salamander_Down, req: $fight and $shoot}}
      Kiln heart:
        exits: [Kiln door]
        locations: {Plinth: Seal, Anvil: Maul}

  Aerie:
    spots:
      Aerie porch:
        exits: [{to: Rotunda, both: true}]
      Rotunda:
        exits:
          - {to: Dovecote, both: true}
          - {to: Bell loft, req: $leap, back: true}
          - {to: East perch, key: Aerie_Key}
          - {to: West perch, key: Aerie_Key}
      Dovecote:
        locations: {Nest: Aerie_Key}
      Bell loft:
        locations: {Clapper: {item: Aerie_Key, req: $shoot}}
      East perch:
        exits: [{to: Wind tunnel, both: true}]
      Wind tunnel:
        exits: [Rotunda]
        locations: {Vane: {event: East_Vane, req: Boomerang}}
      West perch:
        exits: [{to: Rope walk, both: true}]
      Rope walk:
        exits: [{to: Roof, req: East_Vane and West_Vane, back: true}, Scree]
        locations: {Vane: {event: West_Vane, req: Maul}}
      Roof:
        exits: [{to: Roc's nest, both: true}]
      Roc's nest:
        locations:
          Roc: {event: Roc_Down, req: $fight and $shoot}
          Plinth: {item: Seal, req: Roc_Down}

  Citadel:
    spots:
      Long stair:
        exits: [{to: Last door, both: true}]
      Last door:
        exits: [{to: Outer ward, req: Maul and Vault_Pole and Boomerang}]
      Outer ward:
        exits: [{to: Guardroom, both: true}, {to: Chapel, both: true}, {to: Inner ward, key: Citadel_Key}]
      Guardroom:
        locations: {Captain: {item: Citadel_Key, req: $fight}}
      Chapel:
        actions: {Pray: *pray}
      Inner ward:
        exits: [{to: Gaol, both: true}, {to: Battlements, req: $leap, both: true}]
      Gaol:
        enter: ^hearts -= 1
        locations: {Straw: Citadel_Key}
      Battlements:
        exits: [{to: Throne stair, key: Citadel_Key}]
      Throne stair:
        exits: [Throne room]
      Throne room:
        exits: [{to: Dawn terrace, req: Warden_Down}]
        locations: {Warden: {event: Warden_Down, req: Maul and $shoot}}
      Dawn terrace:
