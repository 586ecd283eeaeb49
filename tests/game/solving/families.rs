//! Games that grow with a number, each in one of the ways that real games do. The benchmark has them too.

use std::ops::Range;

/// The world and the events of a game, and whether it has a dead end. Each can be won.
pub struct Sample {
    pub world: String,
    pub events: String,
    pub has_dead_end: bool,
}

/// Each with its usual size.
pub const FAMILIES: [(&str, usize, fn(usize) -> Sample); 16] = [
    ("needed items", 14, needed_items),
    ("a dark room", 4, dark_room),
    ("a refusal", 4, refusal),
    ("a teleport", 4, teleport),
    ("a remark by night", 2, night_remark),
    ("a lamp that runs out", 100, lamp_timer),
    ("items to deposit", 4, |size| deposit(size, "r0")),
    ("a trophy case", 4, |size| deposit(size, "case")),
    ("a chain of items", 8, chain),
    ("keys and a teleport", 5, keys),
    ("coins", 4, coins),
    ("money to earn", 3, money),
    ("side quests", 4, side_quests),
    ("switches", 12, switches),
    ("empty boxes", 15, boxes),
    ("a bell", 60, bell),
];

const FAR_WIN: &str = r#"(name: "end", room: "r11", trigger: Command(["bow"]), actions: ["win"]),"#;

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// A room for the thing with this number, so that things are spread over all of them.
fn spread(number: usize, rooms: usize) -> usize {
    (3 + 7 * number) % rooms
}

fn grid(width: usize, height: usize, dark: Range<usize>) -> String {
    each(width * height, |room| {
        let ways = [
            ("north", room.checked_sub(width)),
            ("west", (room % width > 0).then(|| room - 1)),
            ("east", Some(room + 1).filter(|it| it % width > 0)),
            (
                "south",
                Some(room + width).filter(|&it| it < width * height),
            ),
        ];
        let doors: String = (ways
            .iter()
            .filter_map(|&(way, to)| Some(format!(r#""{way}": "r{}","#, to?))))
        .collect();
        format!(
            r#""r{room}": (description: "A room.", dark: {}, doors: {{{doors}}}),"#,
            dark.contains(&room)
        )
    })
}

fn sample(rooms: &str, items: &str, events: &str) -> Sample {
    Sample {
        world: format!("(nighttime: None, rooms: {{{rooms}}}, items: {{{items}}})"),
        events: events.into(),
        has_dead_end: false,
    }
}

fn small(items: &str, events: &str) -> Sample {
    sample(&grid(4, 3, 0..0), items, events)
}

fn gems(count: usize, rooms: usize) -> String {
    each(count, |it| {
        format!(r#""gem{it}": (location: "r{}"),"#, spread(it, rooms))
    })
}

fn gather(count: usize) -> String {
    let needs = each(count, |it| format!(r#""has_item gem{it}","#));
    format!(
        r#"(name: "end", room: "r0", trigger: Command(["bow"]), conditions: [{needs}], actions: ["win"]),"#
    )
}

fn needed_items(size: usize) -> Sample {
    small(&gems(size, 12), &gather(size))
}

fn dark_room(size: usize) -> Sample {
    let items = gems(size - 1, 12) + r#""lamp": (location: "r0"),"#;
    sample(&grid(4, 3, 10..11), &items, &gather(size - 1))
}

const STATUE: &str = r#""statue": (location: "r5", takable: false),"#;
const REFUSAL: &str =
    r#"(name: "heavy", trigger: Command(["take statue"]), actions: ["say It will not budge."]),"#;
const TELEPORT: &str =
    r#"(name: "home", room: "r11", trigger: Command(["whistle"]), actions: ["teleport r0"]),"#;

fn refusal(size: usize) -> Sample {
    small(&(gems(size, 12) + STATUE), &(gather(size) + REFUSAL))
}

fn teleport(size: usize) -> Sample {
    small(&gems(size, 12), &(gather(size) + TELEPORT))
}

fn night_remark(size: usize) -> Sample {
    let remark = r#"(name: "moon", trigger: Command(["gaze"]), conditions: ["daytime night"], actions: ["say The moon."]),"#;
    let game = small(&gems(size, 12), &(gather(size) + remark));
    let world = game.world.replace("nighttime: None,", "");
    Sample { world, ..game }
}

fn lamp_timer(size: usize) -> Sample {
    let burn = format!(
        r#"(name: "burn", trigger: Turn, actions: ["variable_math oil,+,1", (if: ["variable_is oil,==,{size}"], then: ["set_light lamp,false"])]),"#
    );
    let items = gems(2, 12) + r#""lamp": (location: "player"),"#;
    Sample {
        has_dead_end: true,
        ..sample(&grid(4, 3, 6..12), &items, &(gather(2) + &burn))
    }
}

const CASE: &str = r#""case": (location: "r0", container: true, takable: false),"#;

fn store(count: usize, place: &str, more: &str) -> String {
    let needs = each(count, |it| format!(r#""item_at gem{it},{place}","#));
    format!(r#"(name: "end", conditions: [{needs}{more}], actions: ["win"]),"#)
}

fn deposit(size: usize, place: &str) -> Sample {
    let case = if place == "case" { CASE } else { "" };
    small(&(gems(size, 12) + case), &store(size, place, ""))
}

fn chain(size: usize) -> Sample {
    let steps = each(size, |it| {
        let (room, last) = (
            spread(it + 5, 12),
            if it + 1 == size { r#""win""# } else { "" },
        );
        let earlier = it
            .checked_sub(1)
            .map(|it| format!(r#""variable_set done{it}""#))
            .unwrap_or_default();
        format!(
            r#"(name: "use{it}", room: "r{room}", trigger: Command(["use gem{it}"]), conditions: ["has_item gem{it}", {earlier}],
                actions: ["move_item gem{it},storage", "set_variable done{it}", {last}]),"#
        )
    });
    small(&gems(size, 12), &steps)
}

fn keys(size: usize) -> Sample {
    let back = |room: usize| {
        room.checked_sub(1)
            .map(|it| format!(r#""west": "r{it}","#))
            .unwrap_or_default()
    };
    let rooms = each(size, |it| {
        format!(
            r#""r{it}": (doors: {{{}"east": "r{}"}}, locked: {{"east": (key: {it})}}),"#,
            back(it),
            it + 1
        )
    });
    let events = format!(r#"(name: "end", room: "r{size}", trigger: Enter, actions: ["win"]),"#)
        + &TELEPORT.replace("r11", "r1");
    let items = each(size, |it| {
        format!(r#""key{it}": (location: "r{it}", key: {it}),"#)
    });
    sample(&format!(r#"{rooms}"r{size}": (),"#), &items, &events)
}

fn coins(size: usize) -> Sample {
    small(
        &format!(r#""coin": (location: "player", count: {size}),"#),
        &FAR_WIN.replace(
            "actions",
            &format!(r#"conditions: ["item_count coin,>=,{size}"], actions"#),
        ),
    )
}

fn wages(price: usize) -> String {
    format!(
        r#"(name: "work", room: "r1", trigger: Command(["work"]), actions: ["modify_money player,1"]),
           (name: "shop", room: "r5", trigger: Command(["shop"]), actions: ["open_shop ticket:{price}"]),"#
    )
}

fn money(size: usize) -> Sample {
    let end = FAR_WIN.replace("actions", r#"conditions: ["has_item ticket"], actions"#);
    small(r#""ticket": (),"#, &(wages(size) + &end))
}

fn with_quests(game: Sample, count: usize, rooms: usize) -> Sample {
    let people = each(count, |it| {
        format!(r#""friend{it}": (location: "r{}"),"#, spread(it + 4, rooms))
    });
    let toys = each(count, |it| {
        format!(r#""toy{it}": (location: "r{}"),"#, spread(it + 15, rooms))
    });
    let quests = each(count, |it| {
        format!(
            r#"(name: "quest{it}", trigger: Talk("friend{it}"), actions: [
                (if: ["has_item toy{it}"], then: ["move_item toy{it},storage", "add_score 5"], else: ["say I have lost it."])]),"#
        )
    });
    Sample {
        world: (game.world).replace(
            "items: {",
            &format!("characters: {{{people}}}, items: {{{toys}"),
        ),
        events: game.events + &quests,
        ..game
    }
}

fn side_quests(size: usize) -> Sample {
    with_quests(small("", FAR_WIN), size, 12)
}

fn levers(count: usize, rooms: usize) -> String {
    each(count, |it| {
        format!(
            r#"(name: "lever{it}", room: "r{}", trigger: Command(["pull lever{it}"]), actions: [
                (if: ["variable_set up{it}"], then: ["clear_variable up{it}", "say Down."], else: ["set_variable up{it}", "say Up."])]),"#,
            spread(it, rooms)
        )
    })
}

fn switches(size: usize) -> Sample {
    small("", &(levers(size, 12) + FAR_WIN))
}

fn crates(count: usize, rooms: usize) -> String {
    each(count, |it| {
        format!(
            r#""box{it}": (location: "r{}", container: true, closed: true, takable: false),"#,
            spread(it, rooms)
        )
    })
}

fn boxes(size: usize) -> Sample {
    small(&crates(size, 12), FAR_WIN)
}

fn bell(size: usize) -> Sample {
    let events = format!(
        r#"(name: "bell", trigger: While, background: true, actions: ["wait {size}", "set_variable rung"]),
           (name: "late", trigger: Command(["ponder"]), conditions: ["variable_set rung"], actions: ["say It is late."]),"#
    );
    small("", &(events + FAR_WIN))
}

/// 30 rooms, three of them dark, with 15 treasures for a case, 10 side quests, 20 switches, boxes, wages,
/// a shop, a refusal and a teleport. With the `fault`, one lever lets the player destroy a treasure.
pub fn mixed(fault: bool) -> Sample {
    let items = gems(15, 30)
        + CASE
        + STATUE
        + &crates(3, 30)
        + r#""lamp": (location: "r2"), "ticket": (),"#;
    let sail = r#"(name: "sail", room: "r12", trigger: Command(["sail"]), conditions: ["has_item ticket"], actions: ["set_variable sailed"]),"#;
    let crush = r#"(name: "crush", room: "r28", trigger: Command(["crush"]), conditions: ["has_item gem7", "variable_set up3"],
        actions: ["move_item gem7,storage"]),"#;
    let events = store(15, "case", r#""variable_set sailed""#)
        + REFUSAL
        + TELEPORT
        + sail
        + &wages(3)
        + &levers(20, 30)
        + if fault { crush } else { "" };
    Sample {
        has_dead_end: fault,
        ..with_quests(sample(&grid(6, 5, 21..24), &items, &events), 10, 30)
    }
}
