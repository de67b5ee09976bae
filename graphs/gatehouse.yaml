# Rooms, a pool and a box of locks, for `spotflood design` to put together.
name: The gatehouse
start: Gate
goal: {at: Keep, req: Crown}
pool: {Small_Key: 2, Bomb: 1, Rope: 1, Crown: 1, Map: 1, Coin: 2}
fill:
  locks:
    Locked door: {key: Small_Key, count: 2}
    Cracked wall: {req: Bomb}
  lockable:
    - Yard ==> Stable
    - Yard ==> Hall
    - Hall ==> Armoury
    - Hall ==> Chapel
    - Hall ==> Keep
    - Stable ==> Cellar
spots:
  Gate:
    exits: [{to: Yard, both: true}]
    locations: {Guard post: }
  Yard:
    exits:
      - {to: Stable, both: true}
      - {to: Hall, both: true}
      - {to: Well, req: Rope, both: true}
    locations: {Cart: }
  Well:
    locations: {Bucket: }
  Stable:
    exits: [{to: Cellar, both: true}]
    locations: {Manger: }
  Cellar:
    locations: {Barrel: }
  Hall:
    exits:
      - {to: Armoury, both: true}
      - {to: Chapel, both: true}
      - {to: Keep, both: true}
  Armoury:
    locations: {Rack: }
  Chapel:
    locations: {Altar: , Belfry: {req: Rope}}
  Keep:
