# A small dungeon to start from. Change it, and ask:
#   spotflood required FILE     what every win needs
#   spotflood softlock FILE     whether a player can get stuck for good
#   spotflood check FILE        what looks like a mistake
name: My dungeon
start: Entrance
goal: {at: Exit, req: Boss_Beaten}

tricks: [bomb_jump]                             # off in logic; try --set bomb_jump=true

context:
  drained: {start: false}                       # rules read a variable as ^drained

helpers:
  $cross_gap: Hook or (bomb_jump and Bomb)

spots:
  Entrance:
    exits:
      - {to: Cellar, both: true}                # an exit is one-way unless it says so
      - {to: Gallery, key: Small_Key}           # a door: it uses up one key, and stays open
    locations:
      Chest: Bomb                               # a location holds one item
  Cellar:
    locations:
      Cracked wall: {item: Small_Key, req: Bomb}
      Cistern: {item: Sword, req: ^drained}
  Gallery:
    exits:
      - {to: Lair, req: $cross_gap, back: true} # the way back is free
    locations:
      Big chest: Hook
    actions:
      Open the sluice: {do: ^drained = true}
  Lair:
    exits:
      - {to: Exit, req: Boss_Beaten}
    locations:
      Boss: {event: Boss_Beaten, req: Sword}    # an event stays where it is when items are shuffled
  Exit:
