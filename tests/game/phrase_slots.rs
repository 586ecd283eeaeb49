//! `{thing}`, `{other}`, `{number}`, `{words}` and `{self}` in the phrases of `Command` events.

use bevy_wayfarer::tools;

use crate::folder::*;

const SHED: &str = r#"(nighttime: None,
    rooms: {"shed": (doors: {"north": "yard"}), "yard": (description: "A yard.", doors: {"south": "shed"})},
    items: {
        "red": (name: "red box", location: "shed"),
        "blue": (name: "blue box", location: "shed"),
        "bar": (name: "iron crowbar", aliases: ["lever"], location: "player"),
        "coin": (count: 5, location: "player"),
        "rake": (location: "yard"),
    },
    characters: {"mara": (name: "Mara", location: "shed"), "cat": (location: "shed")})"#;

/// An event that says what fills the slots of its phrase, between brackets.
fn echo(phrase: &str, rest: &str) -> String {
    let slots = ["{thing}", "{other}", "{number}", "{words}"];
    let slots: Vec<_> = slots.into_iter().filter(|it| phrase.contains(it)).collect();
    let (name, text) = (
        phrase.replace(|it| !char::is_alphabetic(it), ""),
        slots.join("/"),
    );
    format!(
        r#"(name: "{name}", trigger: Command([{phrase:?}]), actions: ["say [{text}]"], {rest}),"#
    )
}

fn echoing(phrases: &[&str]) -> GameFolder {
    let events: String = phrases.iter().map(|it| echo(it, "")).collect();
    GameFolder::new(SHED, &events)
}

/// Plays each row in a new game. `|` separates its lines, and the reply is that to the last.
#[track_caller]
fn expect(folder: &GameFolder, rows: &[(&str, &str)]) {
    for (lines, reply) in rows {
        let each: Vec<_> = lines.split('|').collect();
        assert_eq!(folder.play().lines(&each).text, *reply, "{lines}");
    }
}

#[test]
fn a_new_verb_finds_its_nouns_as_other_verbs_do() {
    let folder = echoing(&["pry {thing} with {other}", "{other}, fetch {thing}"]);
    assert_eq!(folder.check(), [""; 0]);
    let which = "Which do you mean, the red box or the blue box?";
    expect(
        &folder,
        &[
            ("Pry the red box with my lever", "[red/bar]"),
            ("pry blue with 2 coins", "[blue/coin]"),
            ("x red box|pry it with crowbar", "[red/bar]"),
            ("x cat|pry red with it", "[red/cat]"),
            (
                "pry red with bar|pry blue with lever|pry it with coin",
                "[blue/coin]",
            ),
            ("pry box with bar", which),
            ("pry box with bar|blue", "[blue/bar]"),
            (
                "pry box with bar. z|save q|load q|1",
                "[red/bar]\nTime passes.",
            ),
            ("pry box with box|red|blue", "[red/blue]"),
            ("pry red with bar|g", "[red/bar]"),
            (
                "pry red with bar and north",
                "[red/bar]\nA yard.\nYou see a rake here.",
            ),
            ("mara, fetch red box", "[red/mara]"),
            ("mara, fetch box|blue", "[blue/mara]"),
        ],
    );
}

#[test]
fn a_slot_that_cannot_be_filled_gets_a_reply_and_takes_no_turn() {
    let events = [
        echo("pry {thing} with {other}", ""),
        echo("dial {number}", ""),
        echo("{other}, fetch {thing}", ""),
        echo("eat {thing}", r#"conditions: ["{thing == 'coin'}"]"#),
    ];
    let folder = GameFolder::new(SHED, &events.concat());
    for (line, text) in [
        ("pry rake with bar. z", r#"You see no "rake" here."#),
        (
            "pry red with crowbat",
            r#"You see no "crowbat" here. Did you mean "crowbar"?"#,
        ),
        ("pry it with bar", r#"It isn't clear what "it" means here."#),
        ("pry me with bar", "You can't do that to yourself."),
        ("mara, fetch rake", r#"You see no "rake" here."#),
        ("pry", "What do you want to pry?"),
        ("pry red box", "What do you want to pry red box with?"),
        ("dial mara", r#""mara" isn't a number."#),
        (
            "dial 99999999999999999999",
            r#""99999999999999999999" isn't a number."#,
        ),
        ("eat lever", "That doesn't work."),
        (
            "frotz",
            r#""frotz" isn't a command here. Type "help" for some that are."#,
        ),
    ] {
        let reply = folder.play().lines(&[line]);
        assert_eq!((&*reply.text, reply.turn), (text, 0), "{line}");
    }
    expect(
        &folder,
        &[
            ("pry|red box|lever", "[red/bar]"),
            ("pry|box|lever|2", "[blue/bar]"),
            ("dial|7", "[7]"),
            ("pry|dial 7", "[7]"),
            ("pry|z", "Time passes."),
        ],
    );
}

#[test]
fn a_built_in_verb_keeps_its_synonyms_and_preferences() {
    let folder = echoing(&[
        "drop {thing}",
        "attack {thing}",
        "look under {thing}",
        "open {thing} using {other}",
    ]);
    expect(
        &folder,
        &[
            ("put down the lever", "[bar]"),
            ("take blue|drop box", "[blue]"),
            ("hit cat with bar", "[cat]"),
            ("drop rake", r#"You see no "rake" here."#),
            ("drop", "What do you want to drop?"),
            ("l under red", "[red]"),
            ("look under box|blue", "[blue]"),
            ("look under rake", r#"You see no "rake" here."#),
            ("unlock red using lever", "[red/bar]"),
            ("open red using|lever", "[red/bar]"),
        ],
    );
}

#[test]
fn each_member_of_a_list_is_offered_to_the_events() {
    let reply = echoing(&["take {thing}"])
        .play()
        .lines(&["take blue and red"]);
    assert_eq!((&*reply.text, reply.turn), ("[blue]\n[red]", 1));

    let guard = echo("take {thing}", r#"conditions: ["{thing == 'blue'}"]"#);
    let folder = GameFolder::new(SHED, &(guard + &echo("get blue box", "")));
    for line in ["take all", "take red and blue", "take boxes"] {
        expect(&folder, &[(line, "[blue]\nYou take the red box.")]);
    }
}

#[test]
fn a_name_may_have_a_word_of_the_phrase_in_it() {
    let world = SHED.replace("iron crowbar", "letter to Mara");
    let folder = GameFolder::new(&world, &echo("give {thing} to {other}", ""));
    expect(&folder, &[("give letter to mara to mara", "[bar/mara]")]);
}

#[test]
fn a_number_is_in_digits_or_words() {
    let folder = echoing(&[
        "dial {number}",
        "pay {number} {thing}",
        "drop {number} coins",
        "wait {number}",
    ]);
    expect(
        &folder,
        &[
            ("dial 42", "[42]"),
            ("dial -3", "[-3]"),
            ("dial zero", "[0]"),
            ("dial a hundred and twenty-five", "[125]"),
            ("pay twenty five coins", "[coin/25]"),
            ("x coins|pay 2 of them", "[coin/2]"),
            ("drop three coins", "[3]"),
            ("drop a coin", "[1]"),
            ("drop lever and 2 coins", "[2]\nYou drop the iron crowbar."),
            ("drop coins", "You drop the 5 coins."),
            ("z 4", "[4]"),
        ],
    );
}

#[test]
fn words_are_as_the_player_typed_them() {
    let folder = echoing(&[
        "shout {words}",
        "tell {thing} {words}",
        "write {words} on {thing}",
    ]);
    expect(
        &folder,
        &[
            ("shout The King's dead!", "[The King's dead]"),
            (r#"shout "Hello, World!""#, "[Hello, World]"),
            ("shout SHOUT", "[SHOUT]"),
            ("shout C++ and vitamin A", "[C++ and vitamin A]"),
            ("shout {words} Ünï", "[{words} Ünï]"),
            ("shout Hi. shout HI then shout hi", "[Hi]\n[HI]\n[hi]"),
            ("shout Hi|again", "[Hi]"),
            ("shout|Ahoy", "[Ahoy]"),
            ("tell red box A Tale", "[red/A Tale]"),
            (
                "write Keep Out on box. shout Done|save q|load q|red",
                "[red/Keep Out]\n[Done]",
            ),
        ],
    );
}

#[test]
fn a_phrase_without_slots_that_comes_first_takes_the_command() {
    let folder = echoing(&["press box", "press {thing}", "press *"]);
    expect(
        &folder,
        &[
            ("press box", "[]"),
            ("press mara", "[mara]"),
            ("press rake", "[]"),
        ],
    );
}

#[test]
fn a_translated_phrase_has_slots() {
    let events = r#"(name: "give", trigger: Command(["{@give}"]), actions: ["say {thing}>{other}"]),
        (name: "de", trigger: Command(["deutsch"]), actions: ["set_language de"])"#;
    let folder = translated(events, "gib {other} {thing}|{thing} an {other} geben");
    assert_eq!(folder.check(), [""; 0]);
    expect(
        &folder,
        &[
            ("give lever to mara", "bar>mara"),
            ("deutsch|gib mara red box", "red>mara"),
            ("deutsch|coin an cat geben", "coin>cat"),
        ],
    );
}

fn translated(events: &str, german: &str) -> GameFolder {
    let folder = GameFolder::new(SHED, events);
    let files = r#"["a.world.ron", "a.events.ron", "en.texts.ron", "de.texts.ron"]"#;
    folder.write(
        "main.game.ron",
        format!(r#"(title: "Test", files: {files})"#),
    );
    for (language, text) in [("en", "give {thing} to {other}"), ("de", german)] {
        let texts = format!(r#"(language: "{language}", texts: {{"give": {text:?}}})"#);
        folder.write(&format!("{language}.texts.ron"), texts);
    }
    folder
}

#[test]
fn a_faulty_slot_is_reported_at_its_place() {
    for (phrase, message, after) in [
        (
            "tie {thing} to {thing}",
            "the phrase has `{thing}` twice",
            "to ",
        ),
        (
            "pry {self}",
            "only the phrase of a behaviour can have `{self}`",
            "pry ",
        ),
        (
            "eat {item}",
            "there is no slot `{item}`, so the player must type `item`",
            "eat ",
        ),
    ] {
        let event =
            format!(r#"(name: "a", trigger: Command([{phrase:?}]), actions: ["say Yum."])"#);
        let folder = GameFolder::new(SHED, &event);
        let problems = tools::check(|app| folder.set_up(app));
        let [problem] = &problems[..] else {
            panic!("{problems}")
        };
        let column = "(events: [".len() + event.find(after).unwrap() + after.len() + 1;
        assert_eq!(
            (&*problem.message, problem.place.column()),
            (message, column)
        );
    }
    let event = r#"(name: "a", trigger: Command(["{@give}"]), actions: ["say Yes."])"#;
    let problems = translated(event, "gib {other} {thing} {other}").check();
    assert!(
        problems.concat().contains("the phrase has `{other}` twice"),
        "{problems:?}"
    );
}

#[test]
fn braces_around_another_name_are_punctuation() {
    expect(&echoing(&["eat {item}"]), &[("eat item", "[]")]);
}

/// A hall with these things, in which a chest says its id when it is first pried or opened.
fn with_chests(items: &str) -> GameFolder {
    let world = format!(
        r#"(nighttime: None, rooms: {{"hall": (), "cellar": ()}}, items: {{"toy": (name: "toy chest", location: "hall"), {items}}})"#
    );
    let folder = GameFolder::new(&world, "");
    folder.write(
        "a.events.ron",
        r#"(behaviours: {"chest": (variables: {"open": false}, events: [(
            name: "pry", trigger: Command(["pry {self}", "open {self}"]), conditions: ["{not self.open}"],
            actions: ["set_variable self.open", "say [{self}]"],
        )])})"#,
    );
    folder
}

fn chest(id: &str, name: &str, room: &str) -> String {
    format!(r#""{id}": (name: "{name}", location: "{room}", behaviours: ["chest"]),"#)
}

#[test]
fn self_is_any_name_of_the_holder_in_reach() {
    let chests = [
        chest("a", "oak chest", "hall"),
        chest("b", "tin chest", "hall"),
        chest("c", "far chest", "cellar"),
    ];
    expect(
        &with_chests(&chests.concat()),
        &[
            ("pry tin", "[b]"),
            ("unlock the tin chest", "[b]"),
            ("x tin chest|pry it", "[b]"),
            (
                "pry chest",
                "Which do you mean, the oak chest or the tin chest?",
            ),
            ("pry chest|tin", "[b]"),
            ("pry oak|pry chest", "[b]"),
            ("pry oak|pry oak", "That doesn't work."),
            ("pry toy", "That doesn't work."),
            ("pry far chest", r#"You see no "far chest" here."#),
            ("pry", "What do you want to pry?"),
        ],
    );
}

#[test]
fn a_phrase_can_have_a_parameter_of_its_behaviour_and_a_room_as_self() {
    let world = r#"(rooms: {"cave_1": (name: "Great Hall", behaviours: ["magic plugh"])})"#;
    let folder = GameFolder::new(world, "");
    let event =
        r#"(name: "a", trigger: Command(["say {word} to {self}"]), actions: ["say Boom."])"#;
    let behaviour = format!(r#"(params: ["word:text"], events: [{event}])"#);
    folder.write(
        "a.events.ron",
        format!(r#"(behaviours: {{"magic": {behaviour}, "unheld": {behaviour}}})"#),
    );
    assert_eq!(folder.check(), [""; 0]);
    expect(
        &folder,
        &[
            ("say plugh to the great hall", "Boom."),
            ("say plugh to cave_1", "Boom."),
        ],
    );
}

#[test]
fn many_holders_ask_which_unless_they_have_one_name() {
    let numbered = |at| chest(&format!("c{at}"), &format!("no{at} chest"), "hall");
    let mut play = with_chests(&String::from_iter((0..50).map(numbered))).play();
    let question = play.lines(&["pry chest"]).text;
    assert_eq!(question.matches(" chest").count(), 50, "{question}");
    assert_eq!(play.lines(&["no37"]).text, "[c37]");

    let alike = |at| chest(&format!("c{at}"), "trunk", "hall");
    let mut play = with_chests(&String::from_iter((0..3).map(alike))).play();
    assert_eq!(play.lines(&["pry trunk. g. g"]).text, "[c0]\n[c1]\n[c2]");
}

#[test]
fn a_holder_answers_among_many_that_are_elsewhere() {
    let far = (0..300).map(|at| chest(&format!("c{at}"), "chest", "cellar"));
    let folder = with_chests(&(String::from_iter(far) + &chest("near", "oak chest", "hall")));
    expect(&folder, &[("pry chest", "[near]")]);
}

#[test]
fn a_long_line_of_near_misses_gets_its_reply() {
    let folder = echoing(&["* {thing} {words} {other} * {number} now"]);
    let reply = folder.play().lines(&[&"red box 1 ".repeat(99)]);
    assert!(!reply.text.starts_with('['), "{reply:?}");
}
