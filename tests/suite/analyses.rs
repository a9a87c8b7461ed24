//! balance, sweep, compare, weights, roster and campaign.

use evenfield::{Options, Scenario, Variant};

use crate::support::*;

fn fight() -> Scenario {
    stage(
        "warband",
        "types.foot.defense = '20%'",
        "{ name = 'Orcs', type = 'foot', count = 60 }",
        "{ name = 'Men', type = 'foot', count = 100 }",
    )
}

fn few() -> Options {
    Options::battles(2_000)
}

#[test]
fn balance_finds_numbers_percentages_dice_and_choices() {
    let d20 = stage("d20", crate::d20::TO_THE_DEATH, crate::d20::ORC, crate::d20::GUARD);
    let nearly = fight().with("Orcs.count=104; Orcs.morale=miserable");
    for (scenario, vary, goal) in [
        (&fight(), "Orcs.count=50..300", None),
        (&fight(), "Orcs.defense=10%..90%", None),
        (&fight(), "Orcs.attack={20..60} per 30", None),
        (&d20, "Guard.melee.damage=1d6+{0..20}", Some("attacker=60%")),
        (&fight(), "Orcs.count=20..300", Some("defender.casualties=30%")),
    ] {
        let answer = evenfield::balance(scenario, Some(vary), goal, &few()).unwrap().answer;
        assert!(answer.reached, "{vary}: {answer:?}");
        assert_eq!(scenario.with(&answer.set).play(2_000).outcomes, answer.outcomes);
    }
    let by_morale =
        evenfield::balance(&nearly, Some("Orcs.morale=miserable,poor,good,fanatical"), None, &few()).unwrap().answer;
    assert_eq!(by_morale.value, "good");
}

#[test]
fn balance_can_aim_at_a_heros_risk() {
    let answer = evenfield::balance(
        &example("configs/ford.toml"),
        Some("Mira.hp=10..400"),
        Some("Mira.down=20%"),
        &Options::default(),
    )
    .unwrap()
    .answer;
    assert!(
        answer.reached
            && (example("configs/ford.toml").with(&answer.set).play(5_000).heroes[0].down.unwrap().rate - 0.2).abs()
                < 0.04
    );
}

#[test]
fn a_goal_out_of_reach_gives_the_values_on_either_side() {
    let cliff = evenfield::balance(&fight(), Some("Orcs.copies=1..6"), None, &few()).unwrap().answer;
    assert!(!cliff.reached && cliff.cliff);
    assert!(cliff.either_side[0].result.rate < 0.5 && cliff.either_side[1].result.rate > 0.5);
    assert!(!evenfield::balance(&fight(), Some("Orcs.count=10..30"), None, &few()).unwrap().answer.reached);
}

#[test]
fn balance_does_not_assume_that_the_curve_only_rises() {
    let answer =
        evenfield::balance(&fight(), Some("Orcs.count=10,300,20,400,30,100,500,40"), None, &few()).unwrap().answer;
    assert_eq!((answer.value.as_str(), answer.reached), ("100", true));
}

#[test]
fn with_nothing_to_vary_balance_offers_changes_that_each_work() {
    let scenario = fight().with("Orcs.count=85");
    let changes = evenfield::balance(&scenario, None, None, &few()).unwrap().changes;
    assert!(changes.len() >= 2);
    changes.iter().for_each(|change| assert!(scenario.with(&change.set).play(2_000).fair, "{}", change.set));
}

#[test]
fn each_point_of_a_sweep_is_the_run_with_those_values() {
    let sweep = evenfield::sweep(&fight(), &["Orcs.count=80..120:20", "Men.morale=poor,good"], &few()).unwrap();
    assert_eq!(sweep.points.len(), 6);
    for point in sweep.points {
        assert_eq!(
            point.outcomes,
            fight()
                .with(&format!("Orcs.count={}; Men.morale={}", point.values[0], point.values[1]))
                .play(2_000)
                .outcomes
        );
    }
}

#[test]
fn only_a_variant_that_changes_nothing_has_an_interval_of_no_width() {
    let variants = [
        "a: Orcs.count=60",
        "same: Orcs.morale=Good; Orcs.range=1",
        "idle: Men.magic_defense=5",
        "more: Orcs.count=90",
    ]
    .map(|text| Variant::parse(&fight(), text).unwrap());
    let [_, same, idle, more] = &evenfield::compare(&variants, &few()).unwrap().variants[..] else { panic!() };
    assert_eq!((same.difference.mean, same.difference.low, same.difference.high), (0.0, 0.0, 0.0));
    assert!(idle.difference.mean == 0.0 && idle.difference.high > 0.0 && !idle.difference.real);
    assert!(more.difference.real && more.difference.low > 0.1);
}

#[test]
fn a_comparison_lists_what_any_variant_leaves_out() {
    let variants = [Variant::new("plain", fight()), Variant::parse(&fight(), "Orcs.not_modelled=breath").unwrap()];
    assert_eq!(evenfield::compare(&variants, &Options::battles(1)).unwrap().basis.not_modelled, ["Orcs: breath"]);
}

#[test]
fn leaving_out_a_hero_or_a_unit_shows_what_it_adds() {
    let (ford, desk) = (example("configs/ford.toml"), Desk::new());
    assert!(ford.without("mira").unwrap().play(9).heroes.is_empty());
    let variants =
        desk.json("compare configs/ford.toml --without Bowmen --each-hero --tactics -n 500")["variants"].clone();
    assert_eq!(variants.as_array().unwrap().len(), 12);
    assert!(variants[1]["difference"]["low"].as_f64().unwrap() > 0.1 && variants[2]["name"] == "without Mira");
}

#[test]
fn a_hero_who_comes_with_a_type_can_be_left_out() {
    for field in ["leader", "heroes"] {
        let keys = format!("heroes.Mira.hp = 40; types.guard = {{ count = 50, {field} = 'Mira' }}");
        let scenario = stage("warband", &keys, "{ count = 50 }", "{ type = 'guard' }");
        assert_eq!([scenario.play(1).heroes.len(), scenario.without("Mira").unwrap().play(1).heroes.len()], [1, 0]);
    }
}

#[test]
fn weights_put_real_effects_first_with_the_right_sign() {
    let stats = evenfield::weights(&fight().with("Orcs.count=100"), &few()).unwrap().stats;
    let up = |path: &str| stats.iter().find(|stat| stat.path == path).unwrap().up.as_ref().unwrap().difference;
    assert!(
        up("Orcs.count").low > 0.0 && up("Men.count").high < 0.0 && up("Orcs.attack").mean > up("Orcs.willpower").mean
    );
    assert!(stats.is_sorted_by_key(|stat| !stat.real));
}

#[test]
fn a_roster_gives_worth_and_names_the_mispriced() {
    let types = "rules = 'warband'\n[types]\nA = { cost = 10 }\nTwin = { cost = 10 }\nBargain = { attack = '2 per 3', cost = 10 }\nGilded = { cost = 20 }\nDrake = { health = 200, attack = 60 }";
    let report = evenfield::roster(&parse(types), None, &few()).unwrap();
    assert_eq!(
        report.types.iter().map(|kind| kind.mispriced).collect::<Vec<_>>(),
        [None, None, Some("too cheap"), Some("too dear"), None]
    );
    let worth = |index: usize| report.types[index].worth.unwrap().mean;
    // By Lanchester's square law, twice the attack is worth about √2 times the numbers.
    assert!((worth(1) - 1.0).abs() < 0.05 && (1.3..1.6).contains(&worth(2)) && worth(4) > 100.0);
    assert!((report.types[3].suggested_cost.unwrap() - 10.0).abs() < 1.0);
    assert_same(report.matrix[0][1].unwrap(), report.matrix[1][0].unwrap());
}

#[test]
fn a_campaign_carries_survivors_and_lost_heroes() {
    let battle = example("configs/ford.toml");
    let stages = evenfield::campaign(&[battle.clone(), battle.with("Orcs.name=Trolls")], &few()).unwrap().stages;
    assert_eq!(stages[0].outcomes, battle.play(2_000).outcomes);
    assert_eq!(stages[1].start.defender, stages[0].survivors.defender);
    assert!(stages[1].start.attacker.mean >= 375.0 && stages[1].wins.rate < stages[0].wins.rate / 2.0);
    assert!(stages[1].heroes[0].lost.count > stages[0].heroes[0].lost.count);
}

#[test]
fn a_campaign_says_how_often_an_army_had_nobody_left_to_fight() {
    let desk = Desk::new();
    // The undead never rout, so the loser is always destroyed.
    let undead = |name: &str| format!("{{ name = '{name}', count = 50, nature = 'undead' }}");
    desk.write("a.toml", text("warband", "map.gap = 1", &undead("Ghouls"), &undead("Wights")));
    let stages = &desk.json("campaign a.toml a.toml -n 200")["stages"];
    let (first, second) = (&stages[0]["outcomes"], &stages[1]);
    assert_eq!((&second["wiped_out"], &second["unopposed"]), (&first["attacker"], &first["defender"]));
    assert_eq!((&second["wins"], &stages[0]["wiped_out"]["count"]), (&second["unopposed"], &0.into()));
    assert_says(
        &desk.run("campaign a.toml a.toml -n 200 --no-files"),
        &["It has nobody left to fight battle 2 in", "counts as a defeat", "counts as a win", "Nobody left"],
    );
}

#[test]
fn a_campaigns_change_skips_only_the_battles_that_lack_its_path() {
    let desk = Desk::new();
    let stages = &desk.json("campaign configs/ford.toml configs/pursuit.toml -n 1 --set Orcs.copies=0")["stages"];
    assert!(stages[0]["start"]["attacker"]["mean"].as_f64().unwrap() < 100.0);
    desk.write("twins.toml", text("warband", "", "{ name = 'Orcs', count = 9 }", "{ name = 'Orcs', count = 9 }"));
    let refusal = desk.refusal("campaign configs/ford.toml twins.toml --no-files --set Orcs.count=50");
    assert_says(&refusal, &["more than one unit is called `Orcs`"]);
}

#[test]
fn veterans_gain_d20_quality_and_fuzion_concentration() {
    // Each wins its first battles without a scratch, and then faces what it faces when it starts as a veteran.
    for (rules, own, walkover, wins, veteran) in [
        (
            "d20",
            "hit_dice = '4d10', quality = 1, ac = 15, melee = { bonus = 5, damage = '1d8' }",
            "hp = 1, ac = 1",
            2,
            "Ours.quality=3",
        ),
        ("fuzion", "count = 60, skill = 1, armor = 12, melee = '3d6'", "count = 1", 7, "Ours.concentration=4"),
    ] {
        let ours = format!("{{ name = 'Ours', {own} }}");
        let easy = |number: usize| {
            stage(rules, "", &format!("{{ name = 'Foe {number}', attack = 'none', {walkover} }}"), &ours)
        };
        let last = stage(rules, "", &format!("{{ name = 'Equal', {own} }}"), &ours);
        let chain: Vec<Scenario> = (0..wins).map(easy).chain([last.clone()]).collect();
        let won = evenfield::campaign(&chain, &Options::battles(5_000)).unwrap().overall.wins_last;
        assert_same(won, last.with(veteran).play(5_000).outcomes.defender);
        assert!(won.low > last.play(5_000).outcomes.defender.high);
    }
}

#[test]
fn bad_paths_ranges_and_goals_are_refused_with_the_candidates() {
    let desk = Desk::new();
    for (arguments, phrases) in [
        ("balance --vary Orks.count=5..9", &["did you mean `Orcs`", "Pikes"][..]),
        ("balance --vary Orcs.cuont=5..9", &["did you mean `count`"]),
        ("balance --vary Orcs.count=9..5", &["runs backwards"]),
        ("balance --vary Orcs.count=1..90000", &["with Orcs.count=1", "at least 5"]),
        ("balance --vary Orcs.defense=10..50", &["holds a percentage"]),
        ("balance --vary Orcs.count=5..9 --goal defnder=70%", &["did you mean `defender`"]),
        ("balance --vary Orcs.count=5..9 --goal defender=70", &["needs a percentage"]),
        ("sweep --vary Orcs.count=5..200 --vary Pikes.count=5..200", &["limit is 10,000 points"]),
        ("sweep --vary Orcs.morale=good,gud", &["with Orcs.morale=gud", "did you mean `good`"]),
        ("compare --without Nobody", &["nothing is called `Nobody`"]),
        ("run --variant bribd", &["did you mean `bribed`"]),
    ] {
        assert_says(&desk.refusal(&format!("{arguments} configs/ford.toml -n 1000000000 --no-files")), phrases);
    }
}

#[test]
fn a_hero_who_fights_alone_is_balanced_by_their_own_stats() {
    let zed = "heroes.Zed = { hp = 20, ac = 12, melee = { bonus = 4, damage = '7 (1d8+3)' } }";
    let ogre = "{ count = 1, hp = 24, ac = 14, melee = { bonus = 4, damage = '1d8+3' } }";
    let balance = evenfield::balance(&stage("d20", zed, "{ hero = 'Zed' }", ogre), None, None, &few()).unwrap();
    assert!(balance.changes.iter().any(|change| change.path.starts_with("heroes.Zed.")), "{:?}", balance.changes);
}

#[test]
fn noise_on_a_flat_curve_is_not_a_cliff() {
    let scenario = stage("warband", "", "{ name = 'A', count = 103, cost = 1 }", "{ count = 100 }");
    for seed in 1..=10 {
        let options = Options { seed, ..Options::battles(600) };
        let answer =
            evenfield::balance(&scenario, Some("A.cost=1..200"), Some("attacker=42%"), &options).unwrap().answer;
        assert!(!answer.cliff, "seed {seed}");
    }
}

#[test]
fn a_comparison_lists_the_rulings_of_every_variant() {
    let desk = Desk::new();
    let rulings = |variant: &str| {
        desk.json(&format!("compare configs/ford.toml -n 10 --variant 'other: {variant}'"))["rulings"].to_string()
    };
    assert!(rulings("Orcs.abilities=flying").contains("Flying") && !rulings("Orcs.count=90").contains("Flying"));
}

#[test]
fn a_hero_who_fell_in_an_earlier_battle_counts_as_slain() {
    let king = "heroes.King = { hp = 1, ac = 1, melee = { bonus = 0, damage = '1' } }";
    let mob = |count: i32| {
        format!("{{ count = {count}, returns = false, hp = 1, ac = 1, melee = {{ bonus = 20, damage = '9' }} }}")
    };
    let guard =
        "{ name = 'Guard', count = 1, hp = 9000, ac = 1, melee = { bonus = 20, damage = '900' }, fearless = true";
    for court in [format!("{guard} }}, {{ hero = 'King' }}"), format!("{guard}, leader = 'King' }}")] {
        let keys = format!("{king}; attacker.surprised = '0%'; defender.surprised = '100%'; map.gap = 1");
        let first = stage("d20", &format!("{keys}; attacker.target = 'weakest'"), &mob(500), &court);
        let second = stage("d20", &format!("{king}; attacker.wins_if.slay = 'King'"), &mob(1), &court);
        let stages = evenfield::campaign(&[first, second], &Options::battles(50)).unwrap().stages;
        let fell = stages[0].heroes[0].down.unwrap().count;
        assert!(fell > 40 && stages[1].wins.count <= 50 - fell, "{court}: {fell} and {:?}", stages[1].wins);
    }
}

/// The defender slays the first goblins, and then meets these.
fn goblin_war(first: &str, second: &str) -> Result<evenfield::results::Campaign, evenfield::Error> {
    let battle = |goblins: &str| {
        let keys = "types.Goblin = { nature = 'undead' }";
        stage("warband", keys, &format!("{{ type = 'Goblin', {goblins} }}"), "{ name = 'Guard', count = 200 }")
    };
    evenfield::campaign(&[battle(first), battle(second)], &Options::battles(50))
}

#[test]
fn a_unit_that_recurs_in_a_campaign_returns_only_if_that_is_plain_or_said() {
    let second_start = |first, second| goblin_war(first, second).unwrap().stages[1].start.attacker.mean;
    assert_eq!(second_start("name = 'Gang', count = 10", "name = 'gang', count = 10"), 0.0);
    assert_eq!(second_start("name = 'Gang', count = 10", "name = 'Gang', count = 10, returns = false"), 10.0);
    assert_eq!(second_start("count = 10", "count = 100, returns = true"), 0.0);
    assert_eq!(second_start("count = 10", "count = 100, returns = false"), 100.0);
    for (first, second) in [
        ("count = 10", "count = 10"),
        ("count = 10", "count = 100"),
        ("name = 'Gang', count = 10", "name = 'Gang', count = 100"),
        ("name = 'Gang', count = 10", "name = 'Gang', count = 10, copies = 2"),
    ] {
        let Err(evenfield::Error::Input(problems)) = goblin_war(first, second) else { panic!("{second}") };
        assert_eq!(problems.0.iter().map(|problem| problem.place.line()).collect::<Vec<_>>(), [Some(2)]);
        assert_says(&problems.to_string(), &["returns = true", "returns = false"]);
    }
    let stranger = goblin_war("count = 10", "name = 'Gang', count = 10, returns = true").unwrap();
    assert_says(&stranger.basis.warnings.join(" "), &["no earlier battle has that unit"]);
}

#[test]
fn men_and_epic_health_are_counted_apart_as_run_counts_them() {
    let (ambush, options) = (example("configs/ambush.toml"), Options::battles(300));
    let caravan = ambush.play(300).sides.defender;
    let (men, health) = (caravan.men.unwrap(), caravan.epic_health.unwrap());
    let variants = [Variant::new("a", ambush.clone()), Variant::new("b", fight())];
    let [own, other] = &evenfield::compare(&variants, &options).unwrap().variants[..] else { panic!() };
    assert_eq!(own.men_lost.defender.unwrap().mean, men.casualties.mean);
    assert_eq!(own.epic_health_lost.defender.unwrap().mean, health.casualties.mean);
    assert_eq!(other.epic_health_lost.defender, None);

    let stage = &evenfield::campaign(std::slice::from_ref(&ambush), &options).unwrap().stages[0];
    for (strength, losses) in [(stage.men.defender.unwrap(), men), (stage.epic_health.defender.unwrap(), health)] {
        assert_eq!(strength.start.mean, losses.start as f64);
        assert!((strength.start.mean - strength.survivors.mean - losses.casualties.mean).abs() < 1e-9);
    }

    let goal = Some("defender.casualties=30%");
    let answer = evenfield::balance(&ambush, Some("Goblins.count=50"), goal, &options).unwrap().answer;
    assert!((answer.result.rate - men.casualties.mean / men.start as f64).abs() < 1e-9);
}

#[test]
fn two_files_are_compared_each_under_its_own_armies() {
    let (desk, command) = (Desk::new(), "compare configs/ford.toml configs/pursuit.toml -n 300");
    assert_eq!(desk.json(command)["variants"][1]["armies"]["attacker"], "Outriders");
    let printed = desk.run(&format!("{command} --no-files"));
    assert_says(&printed, &["Outriders wins", "for Orc host", "Attacker wins", "Bren militia wins"]);
}

#[test]
fn a_change_to_a_roster_keeps_its_reference_or_says_so() {
    let desk = Desk::new();
    let roster = |change: &str| desk.json(&format!("roster configs/units.csv -n 2 --set {change}"));
    let repriced = roster("Cavalry.cost=9");
    assert_eq!([&repriced["reference"], &repriced["types"][3]["name"]], ["Footmen", "Cavalry"]);
    assert_eq!(repriced["types"][3]["cost"], 9.0);
    assert_says(&roster("Footmen.attack=none")["warnings"].to_string(), &["Worth is counted in Pikemen"]);
}

#[test]
fn balance_and_sweep_do_not_hide_stalemates() {
    let short = fight().with("max_rounds=4");
    let balance = evenfield::balance(&short, Some("Orcs.count=50..300"), None, &few()).unwrap();
    assert_eq!((balance.answer.reached, balance.answer.per_step, balance.answer.cliff), (false, None, false));
    assert!(balance.answer.points.iter().all(|point| point.stalemates.count > 0));

    let desk = Desk::new();
    desk.write("a.toml", text("warband", "max_rounds = 4", "{ name = 'Red', count = 100 }", "{ count = 100 }"));
    let printed = |command: &str| desk.run(&format!("{command} a.toml -n 500 --no-files"));
    assert_says(&printed("balance --vary Red.count=50..300"), &["are stalemates"]);
    assert_says(&printed("balance"), &["are stalemates"]);
    assert_says(&printed("sweep --vary Red.count=50..250:50"), &["Stalemate", "most battles have no winner"]);
}

#[test]
fn as_it_stands_is_the_unchanged_scenario() {
    let ford = example("configs/ford.toml");
    let (balance, run) = (evenfield::balance(&ford, None, None, &Options::battles(500)).unwrap(), ford.play(500));
    assert_eq!(balance.outcomes_now, Some(run.outcomes));
    assert_eq!(balance.gap_swing_now.unwrap().map(|gap| gap.outcomes), run.gap_swing.unwrap().map(|gap| gap.outcomes));
    let gaps = |command: &str| {
        let printed = Desk::new().run(&format!("{command} configs/ford.toml -n 500 --no-files")).replace('\n', " ");
        printed.split('.').find(|sentence| sentence.contains("starting gap")).unwrap().trim().to_owned()
    };
    assert_eq!(gaps("balance"), gaps("run"));
}

#[test]
fn a_force_rating_that_calls_these_very_numbers_even_favours_nobody() {
    let rating = |men, even_fight| evenfield::results::RuleOfThumb {
        rating: [0.2, 0.23],
        per_unit: [6.9, 5.8],
        men,
        even_fight,
    };
    assert_eq!([rating([3, 4], [3, 4]).favourite(), rating([300, 400], [336, 357]).favourite()], [None, Some(1)]);
}

#[test]
fn a_difference_within_the_noise_whose_interval_leaves_out_zero_is_explained() {
    let (desk, counts) = (Desk::new(), 101..=112);
    let keys: String = counts.map(|count| format!("variants.v{count}.A.count = {count}\n")).collect();
    desk.write("a.toml", text("warband", &keys, "{ name = 'A', count = 100 }", "{ count = 100 }"));
    let variants = desk.json("compare a.toml -n 50")["variants"].take();
    let is_borderline = |variant: &&serde_json::Value| {
        variant["difference"]["real"] == false && variant["difference"]["low"].as_f64().unwrap() > 0.0
    };
    let name = &variants.as_array().unwrap().iter().find(is_borderline).unwrap()["name"];
    assert_says(&desk.run("compare a.toml -n 50 --no-files"), &[&format!("For {name}"), "among 12 comparisons"]);
}
