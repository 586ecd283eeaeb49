use wayfarer_core::Chance;

/// Saves and recordings depend on this sequence, on every platform and in every version.
#[test]
fn a_seed_always_gives_the_same_answers() {
    let mut chance = Chance::seeded(0);
    let picks = [(); 6].map(|()| chance.pick(100));
    let happenings = [(); 6].map(|()| chance.happens(0.5));
    assert_eq!(
        (picks, happenings),
        (
            [32, 38, 35, 1, 49, 2],
            [false, false, true, true, true, true]
        )
    );
}

#[test]
fn a_question_with_one_answer_uses_no_luck() {
    let mut chance = Chance::seeded(3);
    let answers = [0.0, -1.0, f64::NAN, 1.0, 2.0].map(|probability| chance.happens(probability));
    assert_eq!(answers, [false, false, false, true, true]);
    assert_eq!((chance.pick(0), chance.pick(1)), (0, 0));
    assert_eq!(chance, Chance::seeded(3));
}
