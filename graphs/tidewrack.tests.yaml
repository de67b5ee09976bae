# What should stay true of Tidewrack, whatever else changes. `spotflood test graphs/tidewrack.yaml` proves each.
name: Tidewrack
tests:
  - can_reach: Lighthouse door
  - cannot_reach: Inn cellar
  - no_softlock: true
  - required: Sealskin
  - can_win_without: Handbell

  - name: the cellar is dark
    requires:
      with: [Lantern]
      context: {hand: lantern}
      to_obtain: Sealskin

  - name: the trench takes two lungs
    start: Buoy
    with: [Deep_Lung]
    context: {form: seal, charted: true}
    requires:
      with: [Deep_Lung]
      to_reach: Font

  - name: a trick gets up the stairs
    settings: {ledge_hop: true}
    can_reach: Lamp room

  - name: nobody gets the skin without buying the lantern
    eventually_requires:
      to_obtain: Sealskin
      expect: {Lantern: 1}

  - name: the lantern costs two purses
    route: |
      * Collect Purse from Quay > Lobster pot
      * Collect Purse from Inn > Dice table
      * Collect Lantern from Chandlery > Shelf
    expect: {coins: 0, Lantern: 1}
