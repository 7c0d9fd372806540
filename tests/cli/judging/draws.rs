//! Repeats the draws of `cases` from `docs/judging.md`.

use std::collections::BTreeSet;

use crate::support::Scratch;

/// The draws as `docs/judging.md` states them.
struct Draws(u64);

impl Draws {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        let (draw, bound) = (mixed ^ mixed >> 31, bound as u64);
        if draw < u64::MAX - u64::MAX % bound {
            (draw % bound) as usize
        } else {
            self.below(bound as usize)
        }
    }

    fn deal(&mut self, mut pairs: Vec<String>, count: usize) -> String {
        for place in 0..count {
            let other = place + self.below(pairs.len() - place);
            pairs.swap(place, other);
        }
        pairs[..count].concat()
    }
}

#[test]
fn cases_are_drawn_as_documented() {
    let scratch = Scratch::empty();
    let all = scratch.ok("hoptable generate dslr-3 && hoptable export dslr-3 --format csv -o -");
    let at = |distance: &str| -> Vec<String> {
        let rows = all.lines().map(|row| row.split(',').collect::<Vec<_>>());
        rows.filter(|row| row[2] == distance)
            .map(|row| format!("{} {}\n", row[0], row[1]))
            .collect()
    };
    let cases = |options| scratch.ok(&format!("hoptable cases dslr-3 -n 60 {options}"));

    let mut draws = Draws(7);
    let random: String =
        (0..60).map(|_| format!("{} {}\n", draws.below(1000), draws.below(1000))).collect();
    assert_eq!(cases("--seed 7"), format!("60\n{random}"));
    for (options, second) in [("--distance 11", "11"), ("--hardest --threads 3", "10")] {
        let mut draws = Draws(0);
        assert_eq!(
            cases(options),
            format!("60\n{}{}", draws.deal(at("11"), 47), draws.deal(at(second), 13))
        );
    }
}

/// The distance from `source` to each state, and its number of shortest move sequences.
fn search(moves: &[Vec<usize>], source: usize) -> Vec<Option<(usize, u64)>> {
    let (mut found, mut queue) =
        (vec![None; moves.len()], std::collections::VecDeque::from([source]));
    found[source] = Some((0, 1));
    while let Some(state) = queue.pop_front() {
        let (distance, count) = found[state].unwrap();
        for &next in &moves[state] {
            let reached = found[next].get_or_insert_with(|| {
                queue.push_back(next);
                (distance + 1, 0)
            });
            reached.1 += if reached.0 == distance + 1 { count } else { 0 };
        }
    }
    found
}

/// Rules 3 to 6 of the page, on each kind of table, with each set of conditions.
#[test]
fn conditions_are_drawn_as_documented() {
    const STATES: usize = 150;
    let mut draws = Draws(1);
    let mut ours: Vec<Vec<usize>> = (0..STATES)
        .map(|_| BTreeSet::from([draws.below(STATES), draws.below(STATES)]))
        .map(Vec::from_iter)
        .collect();
    // The mistaken rule has one more state, and lacks one move of a state that no move reaches.
    let lone = (0..STATES).find(|state| !ours.concat().contains(state)).unwrap();
    let mut theirs = ours.clone();
    ours[lone].push(theirs[theirs[lone][0]][0]);
    theirs.push(vec![0]);
    let scratch = Scratch::empty();
    for (name, moves) in [("ours", &ours), ("theirs", &theirs)] {
        let edges = moves
            .iter()
            .enumerate()
            .flat_map(|(from, all)| all.iter().map(move |to| format!("{from} {to}\n")));
        scratch.write(name, String::from_iter(edges));
    }
    // As text, its labels are in another order.
    scratch.ok("hoptable generate --edges theirs --directed --labels text -o other");
    let [found, other] = [&ours, &theirs]
        .map(|moves| Vec::from_iter((0..STATES).map(|source| search(moves, source))));
    let distance = |(source, target): (usize, usize)| found[source][target].map(|found| found.0);
    let (all, roots) = (
        Vec::from_iter(0..STATES),
        Vec::from_iter((0..STATES).filter(|state| state % 3 == lone % 3)),
    );
    let listed =
        |states: &[usize]| Vec::from_iter(states.iter().rev().map(usize::to_string)).join(",");
    let mut has_counted = false;
    for (end, sources, targets) in
        [("", &all, &all), ("--sources", &roots, &all), ("--targets", &all, &roots)]
    {
        let partial =
            if end.is_empty() { String::new() } else { format!("{end} {}", listed(&roots)) };
        scratch.ok(&format!("hoptable generate --edges ours --directed {partial} -o t --force"));
        for conditions in
            ["", "--no-equal", "--unique", "--against other", "--unique --against other --targets"]
        {
            let (mut targets, mut options) = (targets.clone(), conditions.to_owned());
            if conditions.ends_with("--targets") {
                targets.retain(|&target| target < 100);
                options += &format!(" {}", listed(&all[..100]));
            }
            let qualifies = |&(source, target): &(usize, usize)| {
                let fails = [
                    ("equal", source == target),
                    ("unique", found[source][target].is_none_or(|found| found.1 > 1)),
                    (
                        "against",
                        distance((source, target)) == other[source][target].map(|found| found.0),
                    ),
                ];
                !fails.iter().any(|&(condition, fails)| fails && conditions.contains(condition))
            };
            let pairs = sources
                .iter()
                .flat_map(|&source| targets.iter().map(move |&target| (source, target)));
            let mut pairs: Vec<_> = pairs.filter(qualifies).collect();
            pairs.sort_by_key(
                |&(source, target)| {
                    if end == "--targets" { (target, source) } else { (source, target) }
                },
            );
            let line = |&(source, target): &(usize, usize)| format!("{source} {target}\n");
            let cases = |more: String| {
                scratch.ok(&format!("hoptable cases t {options} {more} | tail -n +2"))
            };

            let (mut draws, mut dropped, mut random) = (Draws(5), 0, Vec::new());
            while random.len() < 300 && dropped < 1000 {
                let pair =
                    (sources[draws.below(sources.len())], targets[draws.below(targets.len())]);
                random.extend(Some(pair).filter(qualifies));
                dropped = if qualifies(&pair) { 0 } else { dropped + 1 };
            }
            has_counted |= (1..300).contains(&random.len());
            random.resize_with(300, || pairs[draws.below(pairs.len())]);
            assert_eq!(
                cases("-n 300 --seed 5".into()),
                String::from_iter(random.iter().map(line)),
                "{end} {options}"
            );

            let at = |wanted| {
                Vec::from_iter(
                    pairs.iter().filter(|&&pair| distance(pair) == Some(wanted)).map(line),
                )
            };
            let reachable = pairs.iter().filter_map(|&pair| distance(pair)).count();
            let (mut draws, mut hardest, count) = (Draws(0), String::new(), reachable.min(90));
            for level in (0..STATES).rev().map(at) {
                let taken = level.len().min(count - hardest.lines().count());
                hardest += &draws.deal(level, taken);
            }
            assert_eq!(cases(format!("-n {count} --hardest")), hardest, "{end} {options}");
            let too_many = format!("hoptable cases t {options} --hardest -n 99999");
            scratch.ends(
                &too_many,
                2,
                &format!("only {} distinct", hoptable::message::grouped(reachable as u64)),
            );

            let wanted = pairs.iter().find_map(|&pair| distance(pair)).unwrap();
            let (mut draws, total) = (Draws(0), at(wanted).len());
            let rounds = draws.deal(at(wanted), total) + &draws.deal(at(wanted), 1);
            assert_eq!(
                cases(format!("-n {} --distance {wanted}", total + 1)),
                rounds,
                "{end} {options}"
            );
        }
    }
    assert!(has_counted, "no condition was rare enough for the end of rule 5");
}
