//! Large dungeons, as graph files. Each is safe as it stands, and has a trap once one key is moved.

use std::fmt::Write;

/// Writes a dungeon, with the key moved or not.
type Writer = fn(bool) -> String;

pub const ALL: [(&str, Writer); 4] = [
    ("100_rooms", hundred_rooms),
    ("20_doors_off_a_hall", hall),
    ("12_dungeons", twelve_dungeons),
    ("40_levers", levers),
];

struct Plan {
    /// The exits of each room, and its locations.
    rooms: Vec<(Vec<String>, Vec<String>)>,
}

impl Plan {
    fn new() -> Self {
        Self { rooms: vec![Default::default()] }
    }

    /// A new room off `from`, by an exit with these further fields.
    fn room(&mut self, from: usize, fields: &str) -> usize {
        self.rooms.push(Default::default());
        self.exit(from, self.rooms.len() - 1, fields);
        self.rooms.len() - 1
    }

    fn exit(&mut self, from: usize, to: usize, fields: &str) {
        self.rooms[from].0.push(format!("{{to: Room {to}, {fields}}}"));
    }

    fn put(&mut self, room: usize, contents: &str) {
        let locations = &mut self.rooms[room].1;
        locations.push(format!("Chest {}: {contents}", locations.len()));
    }

    fn text(&self, goal: &str) -> String {
        let mut text = format!("start: Room 0\ngoal: {goal}\nspots:\n");
        for (number, (exits, locations)) in self.rooms.iter().enumerate() {
            writeln!(
                text,
                "  Room {number}: {{exits: [{}], locations: {{{}}}}}",
                exits.join(", "),
                locations.join(", ")
            )
            .unwrap();
        }
        text
    }
}

/// Twenty wings of five rooms, in a tree of doors, with a relic in each. A wing has a loop with a drop in it, and a key
/// for each door that leads on from it. The twentieth door leads out. The moved key lies beyond that.
fn hundred_rooms(is_trapped: bool) -> String {
    let mut plan = Plan::new();
    let mut wings: Vec<usize> = Vec::new();
    for wing in 0..20 {
        let first = if wing == 0 { 0 } else { plan.room(wings[(wing - 1) / 3] + wing % 3 + 1, "key: Key") };
        let last = (1..if wing == 19 { 4 } else { 5 }).fold(first, |room, _| plan.room(room, "both: true"));
        plan.exit(last, first, "both: false");
        plan.put(last, "Relic");
        wings.push(first);
        if wing > 0 && !(is_trapped && wing == 7) {
            plan.put(wings[(wing - 1) / 3] + (wing + 1) % 4, "Key");
        }
    }
    let out = plan.room(wings[19], "key: Key");
    plan.put(wings[19] + 2, "Key");
    plan.put(out, if is_trapped { "Key" } else { "Trophy" });
    plan.text(&format!("{{at: Room {out}, req: \"Relic{{20}}\"}}"))
}

/// The most orders that twenty doors can have: all are in one hall, and each wing gives its key back.
fn hall(is_trapped: bool) -> String {
    let mut plan = Plan::new();
    plan.put(0, "Key");
    for wing in 0..20 {
        let first = plan.room(0, "key: Key");
        let last = (1..5).fold(first, |room, _| plan.room(room, "both: true"));
        plan.put(last, "Relic");
        let keys = if is_trapped { usize::from(wing != 12) + usize::from(wing == 3) } else { 1 };
        (0..keys).for_each(|_| plan.put(last - 1, "Key"));
    }
    plan.text("Relic{20}")
}

/// Each has six doors and five keys of its own, so it can end in more than one way. Two doors refund their key, one leads
/// to the relic, and after that two keys go into three closets. The moved key lies in a closet.
fn twelve_dungeons(is_trapped: bool) -> String {
    let mut plan = Plan::new();
    for dungeon in 0..12 {
        let (key, door) = (format!("Key_{dungeon}"), format!("key: Key_{dungeon}"));
        let lobby = plan.room(0, "both: true");
        let [left, right, shrine] = [(); 3].map(|()| plan.room(lobby, &door));
        let closets = [(); 3].map(|()| plan.room(shrine, &format!("{door}, req: Tool_{dungeon}")));
        plan.put(left, &format!("Tool_{dungeon}"));
        plan.put(shrine, &format!("{{item: Relic, req: Tool_{dungeon}}}"));
        let moved = if is_trapped && dungeon == 8 { closets[0] } else { right };
        [lobby, left, moved, shrine, shrine].into_iter().for_each(|room| plan.put(room, &key));
    }
    plan.text("Relic{12}")
}

/// `key-in-nook.yaml`, with forty levers that each open a niche. The moved key lies in the vault.
fn levers(is_trapped: bool) -> String {
    let mut plan = Plan::new();
    let [nook, vault] = [(); 2].map(|()| plan.room(0, "key: Key"));
    plan.put(0, "Key");
    plan.put(if is_trapped { vault } else { nook }, "Key");
    for lever in 0..40 {
        plan.put([0, nook][lever % 2], &format!("{{event: Lever_{lever}}}"));
        plan.room(0, &format!("req: Lever_{lever}, both: true"));
    }
    plan.text(&format!("{{at: Room {vault}}}"))
}
