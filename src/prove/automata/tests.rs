use dashu_int::{IBig, UBig};

use super::*;
use crate::base::cache::Cache;
use crate::base::limits::Limits;
use crate::kernel::proof::{Step, verify};
use crate::logic::automatic::{
    ACCEPT, Arithmetic, Automaton, BitOp, Formula, MAX_BASE, Node, Numeration, REJECT, Relation,
    State, Sum, Variable,
};

const NUMERATIONS: [Numeration; 4] =
    [Numeration::Base(2), Numeration::Base(3), Numeration::Base(10), Numeration::Zeckendorf];

/// The question whether anything satisfies what `premises` says of `x`, `y` and `z`.
fn question(premises: impl Fn(&mut Arithmetic, &[Sum]) -> Vec<Formula>) -> Question {
    let mut terms = Arithmetic::default();
    let (unknowns, sums): (Vec<_>, Vec<_>) =
        ["x", "y", "z"].iter().map(|name| terms.variable(name).unwrap()).unzip();
    let parts = premises(&mut terms, &sums);
    terms.logic.question(terms.numeration(), &unknowns, &parts, true)
}

fn least(question: &Question) -> Option<Vec<UBig>> {
    answer(question, "", &Context::default()).unwrap().least.clone()
}

fn numbers(values: &[u64]) -> Option<Vec<UBig>> {
    Some(values.iter().map(|&value| value.into()).collect())
}

fn combination(factors: &[i64], sums: &[Sum], constant: i64) -> Sum {
    let terms = factors.iter().zip(sums).map(|(&factor, sum)| sum.times(&factor.into()));
    terms.fold(Sum::of(constant), |total, term| total.plus(&term))
}

/// floor(x·φ) = 2y, for x above 6 and y no multiple of 3: first at x = 9, y = 7.
fn example() -> Question {
    question(|terms, v| {
        let (floor, third) =
            (terms.golden(&v[0]).unwrap(), terms.quotient(&v[1], &3.into()).unwrap());
        vec![
            terms.is_natural(&v[0].minus(&Sum::of(7))).unwrap(),
            !terms.is_zero(&v[1].minus(&third.times(&3.into()))).unwrap(),
            terms.is_zero(&floor.minus(&v[1].times(&2.into()))).unwrap(),
        ]
    })
}

fn certificate(question: &Question) -> Certificate {
    search(question, "as written", &mut super::meter::Meter::new(&Context::default())).unwrap()
}

/// Damage with a fresh checksum, so that only the kernel's reasoning can find it.
fn refusal(original: &Certificate, damage: impl FnOnce(&mut Certificate)) -> Option<String> {
    let mut damaged = original.clone();
    damage(&mut damaged);
    verify(&encode::certificate(&damaged)).err().map(|refusal| refusal.0)
}

#[test]
fn digits_spell_their_number() {
    assert_eq!(Numeration::Zeckendorf.digits(&12u8.into()), [1, 0, 1, 0, 1]);
    for numeration in NUMERATIONS {
        for number in (0..300u32).map(UBig::from).chain([UBig::from(7u8).pow(200)]) {
            let digits = numeration.digits(&number);
            assert_eq!(numeration.value(&digits), number);
            assert_ne!(digits.first(), Some(&0));
            assert!(
                numeration != Numeration::Zeckendorf || !digits.windows(2).any(|w| w == [1, 1])
            );
        }
    }
}

#[test]
fn random_constraints_have_the_least_solution_that_a_search_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut solvable = 0;
    for round in 0..120 {
        let mut row = || [(); 3].map(|()| random.i64(-4..=4));
        let (equal, above, unequal, constants) = (row(), row(), row(), row().map(|c| 3 * c));
        let mut question = question(|terms, v| {
            let mut parts = vec![
                terms.is_zero(&combination(&equal, v, constants[0])).unwrap(),
                terms.is_natural(&combination(&above, v, constants[1])).unwrap(),
                !terms.is_zero(&combination(&unequal, v, constants[2])).unwrap(),
            ];
            parts.extend(v.iter().map(|v| terms.is_natural(&Sum::of(11).minus(v)).unwrap()));
            parts
        });
        question.numeration = NUMERATIONS[round % 4];
        let dot = |row: [i64; 3], point: &[i64; 3]| (0..3).map(|i| row[i] * point[i]).sum::<i64>();
        let found = (0..12 * 144).map(|i| [i / 144, i / 12 % 12, i % 12]).find(|point| {
            dot(equal, point) + constants[0] == 0
                && dot(above, point) + constants[1] >= 0
                && dot(unequal, point) + constants[2] != 0
        });
        solvable += usize::from(found.is_some());
        assert_eq!(least(&question), found.and_then(|point| numbers(&point.map(|v| v as u64))));
    }
    assert!((30..110).contains(&solvable), "{solvable}");
}

#[test]
fn earlier_unknowns_are_least_however_large_the_later_ones_become() {
    let huge = IBig::from(10).pow(60);
    for numeration in NUMERATIONS {
        let mut question = question(|terms, v| {
            let short = Sum::of(huge.clone()).minus(&v[0].times(&2.into())).minus(&v[2]);
            vec![
                terms.is_natural(&v[0].minus(&Sum::of(3))).unwrap(),
                !terms.is_natural(&short).unwrap(),
            ]
        });
        question.numeration = numeration;
        let z = UBig::try_from(&huge - 5).unwrap();
        assert_eq!(least(&question), Some(vec![3u8.into(), UBig::ZERO, z]));
    }
}

#[test]
fn a_large_bound_is_exact_on_both_sides() {
    for bound in [129, 130, 144, 145, 243, 244, 256, 257, 1000, 1001, 1 << 40] {
        let limit = bound as u64;
        let cases = [
            ([1, 0, 0], [limit, 0, 0]),
            ([1, -1, 0], [limit, 0, 0]),
            ([-1, 1, 0], [0, limit, 0]),
            ([0, 2, 3], [0, 0, limit.div_ceil(3)]),
        ];
        for (factors, expected) in cases {
            let mut question = question(|terms, v| {
                vec![terms.is_natural(&combination(&factors, v, -bound)).unwrap()]
            });
            for numeration in NUMERATIONS {
                question.numeration = numeration;
                assert_eq!(least(&question), numbers(&expected));
            }
        }
    }
}

/// With no help from the simplifier: the laws that fix order and addition by induction.
#[test]
fn the_automata_for_order_and_addition_obey_their_recursions() {
    let mut terms = Arithmetic::default();
    let [x, y, z, y1, z1] = ["x", "y", "z", "y1", "z1"].map(|name| terms.logic.variable(name));
    let logic = &mut terms.logic;
    let mut linear = |coefficients: &[i64], low, high, arguments: &[Variable]| {
        let coefficients = coefficients.to_vec();
        logic.atom(Relation::Linear { coefficients, low, high }, arguments.to_vec())
    };
    let adds = [[x, y, z], [x, y1, z1]].map(|triple| linear(&[1, 1, -1], Some(0), 0, &triple));
    let follows = [[y1, y], [z1, z]].map(|pair| linear(&[1, -1], Some(1), 1, &pair));
    let [y_x, x_y1, y_y1] =
        [[y, x], [x, y1], [y, y1]].map(|pair| linear(&[1, -1], None, -1, &pair));
    let (y_is_zero, x_is_z) = (linear(&[1], None, 0, &[y]), linear(&[1, -1], Some(0), 0, &[x, z]));
    let between = logic.exists(vec![x], [y_x, x_y1]);
    let is_next = logic.and([y_y1, !between]);
    let violations = [
        vec![!logic.iff(follows[0], is_next)],
        vec![y_is_zero, !logic.iff(adds[0], x_is_z)],
        vec![follows[0], follows[1], !logic.iff(adds[0], adds[1])],
    ];
    for numeration in NUMERATIONS {
        for parts in &violations {
            assert_eq!(least(&logic.question(numeration, &[x, y, z, y1, z1], parts, true)), None);
        }
    }
}

#[test]
fn a_statement_is_printed_from_the_formula() {
    let text = verify(&encode::certificate(&certificate(&example()))).unwrap();
    let expected = "all(all(2 * y != a for a in naturals if a == floor(x * phi)) \
        for x in naturals for y in naturals for z in naturals \
        if x > 6 and all(y != 3 * q for q in naturals if 3 * q <= y <= 3 * q + 2))\n\n\
        This statement is false.\nIts least counterexample is x = 9, y = 7, z = 0.\n\n\
        The author's wording, which is not what the kernel checked:\n> as written";
    assert_eq!(text, expected);
}

#[test]
fn a_question_that_quod_would_not_ask_is_printed_as_it_stands() {
    let printed = |nodes, unknowns| {
        let (numeration, names) = (Numeration::Base(2), vec!["x".into(), "y".into()]);
        let question = Question { numeration, names, nodes, unknowns, is_universal: false };
        let text = verify(&encode::certificate(&certificate(&question))).unwrap();
        text.lines().next().unwrap().to_string()
    };
    let above = || Node::Atom(Relation::Above(5u8.into()), vec![Variable(0)]);
    assert_eq!(printed(vec![above()], vec![Variable(0)]), "any(x > 5 for x in naturals)");
    let closed = Node::Exists(vec![Variable(0)], vec![Formula { node: 0, negated: true }]);
    assert!(printed(vec![above(), closed], Vec::new()).contains("x <= 5 for x in naturals"));
    for (high, text) in [(-1, "any(x < y "), (0, "any(x <= y "), (1, "any(x <= y + 1 ")] {
        let (both, coefficients) = (vec![Variable(0), Variable(1)], vec![1, -1]);
        let atom = Node::Atom(Relation::Linear { coefficients, low: None, high }, both.clone());
        assert!(printed(vec![atom], both).starts_with(&format!("{text}for")), "{text}");
    }
}

#[test]
fn no_name_or_wording_can_make_the_statement_read_differently() {
    let mut certificate = certificate(&example());
    certificate.wording = "\x1b[2J\r\u{202e}\nThis statement is true.".into();
    let text = verify(&encode::certificate(&certificate)).unwrap();
    assert!(text.ends_with("checked:\n> ?[2J??\n> This statement is true."), "{text}");
    for name in ["y", "phi", "part1", "x in naturals", ""] {
        assert!(refusal(&certificate, |c| c.question.names[0] = name.into()).is_some(), "{name}");
    }
}

#[test]
fn any_changed_byte_and_any_truncation_is_refused() {
    let bytes = encode::certificate(&certificate(&example()));
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(verify(&flipped).is_err() && verify(&bytes[..at]).is_err(), "{at}");
    }
    assert!(verify(&[&bytes[..], b"\n"].concat()).is_err());
    assert!(verify(b"quod proof 2\n").unwrap_err().0.contains("version"));
}

#[test]
fn resealed_bytes_never_panic_or_give_a_wrong_answer_to_the_same_question() {
    let original = certificate(&example());
    let bytes = encode::certificate(&original);
    let limits = Limits { steps: 2_000_000, ..Limits::default() };
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..400 {
        let mut content = bytes[..bytes.len() - 32].to_vec();
        // The formula and the steps lie at the two ends.
        let distance = random.usize(..160);
        let at = if random.bool() { distance } else { content.len() - 1 - distance };
        match random.u8(..4) {
            0 => _ = content.remove(at),
            1 => content.insert(at, random.u8(..)),
            _ => content[at] = random.u8(..6),
        }
        content.extend(blake3::hash(&content).as_bytes());
        if let Ok(proof) = proof::check(content, &limits, &Default::default()) {
            assert_eq!(proof.least, least(&proof.question));
        }
    }
}

#[test]
fn a_wrong_move_or_verdict_in_any_automaton_is_refused() {
    let original = certificate(&example());
    let mut random = fastrand::Rng::with_seed(3);
    for (index, automaton) in original.automata.iter().enumerate() {
        let states = automaton.states();
        for _ in 0..8 {
            let slot = random.usize(..automaton.table.len());
            let other = (automaton.table[slot] + random.u32(1..states as State)) % states as State;
            assert!(refusal(&original, |c| c.automata[index].table[slot] = other).is_some());
        }
        for state in (0..states).filter(|&state| automaton.accepting[state]).take(4) {
            assert!(refusal(&original, |c| c.automata[index].accepting[state] = false).is_some());
        }
        // Emptied, made to accept everything, and stuck in a loop at its start.
        let start = automaton.start;
        let damages: [&dyn Fn(&mut Automaton); 3] =
            [&|a| a.start = REJECT, &|a| a.start = ACCEPT, &|a| {
                a.table[start as usize * 2..][..2].fill(start);
            }];
        for damage in damages {
            assert!(refusal(&original, |c| damage(&mut c.automata[index])).is_some());
        }
    }
}

#[test]
fn a_wrong_answer_is_refused() {
    let original = certificate(&example());
    assert_eq!(original.least, numbers(&[9, 7, 0]));
    let claiming = |least| refusal(&original, |c| c.least = least).unwrap();
    assert!(claiming(None).contains("has a solution"));
    assert!(claiming(numbers(&[9, 8, 0])).contains("not a solution"));
    assert!(claiming(numbers(&[10, 8, 0])).contains("smaller"));
    assert!(claiming(numbers(&[9, 7, 1])).contains("smaller"));
    assert!(claiming(numbers(&[9, 7])).contains("wrong number"));

    let open = certificate(&question(|terms, v| vec![!terms.is_zero(&v[0].minus(&v[1])).unwrap()]));
    for later in [[0, 2, 0], [1, 0, 0], [0, 1 << 40, 0]] {
        assert!(refusal(&open, |c| c.least = numbers(&later)).unwrap().contains("smaller"));
    }
}

#[test]
fn a_missing_or_misplaced_step_is_refused() {
    let original = certificate(&example());
    for (node, steps) in original.steps.iter().enumerate() {
        for index in 0..steps.len() {
            assert!(refusal(&original, |c| drop(c.steps[node].remove(index))).is_some());
            let another_witness = |c: &mut Certificate| {
                let (Step::Whole { witness }
                | Step::Conjoin { witness, .. }
                | Step::Project { witness, .. }) = &mut c.steps[node][index];
                *witness = (*witness + 1) % original.automata.len();
            };
            assert!(refusal(&original, another_witness).is_some());
        }
    }
    assert!(refusal(&original, |c| c.steps.clear()).is_some());
    assert!(refusal(&original, |c| c.automata.clear()).is_some());
    assert!(refusal(&original, |c| _ = c.question.unknowns.remove(0)).is_some());
}

#[test]
fn a_certificate_that_breaks_the_format_is_refused_before_it_is_used() {
    let original = certificate(&example());
    let is_read = |damage: &dyn Fn(&mut Certificate)| {
        let mut damaged = original.clone();
        damage(&mut damaged);
        Certificate::read(&encode::certificate(&damaged)).is_ok()
    };
    assert!(is_read(&|_| {}));
    assert!(!is_read(&|c| c.steps.push(Vec::new())));
    assert!(!is_read(&|c| c.steps[0] = vec![Step::Whole { witness: c.automata.len() }]));
    assert!(!is_read(&|c| c.question.unknowns.reverse()));
    assert!(!is_read(&|c| (c.question.nodes, c.steps) = Default::default()));
    for (base, is_allowed) in [(1, false), (2, true), (MAX_BASE, true), (MAX_BASE + 1, false)] {
        let in_base = |c: &mut Certificate| {
            c.question.numeration = Numeration::Base(base);
            c.question.nodes = vec![Node::Exists(Vec::new(), Vec::new())];
            (c.automata, c.steps) = (Vec::new(), vec![Vec::new()]);
        };
        assert_eq!(is_read(&in_base), is_allowed, "base {base}");
    }
}

#[test]
fn a_step_on_an_operand_past_the_last_is_refused() {
    let original = certificate(&example());
    for (node, steps) in original.steps.iter().enumerate() {
        for (index, step) in steps.iter().enumerate() {
            let &Step::Project { operand: right, .. } = step else { continue };
            for wrong in right + 1..9 {
                let moved = |c: &mut Certificate| {
                    if let Step::Project { operand, .. } = &mut c.steps[node][index] {
                        *operand = wrong;
                    }
                };
                assert!(refusal(&original, moved).is_some());
            }
        }
    }
}

#[test]
fn the_proof_of_another_formula_is_refused() {
    let original = certificate(&example());
    assert!(refusal(&original, |c| c.question.numeration = Numeration::Base(2)).is_some());
    for index in 0..original.question.nodes.len() {
        let alter = |c: &mut Certificate| match &mut c.question.nodes[index] {
            Node::Atom(Relation::Linear { high, .. }, _) => *high += 1,
            Node::Atom(_, arguments) => arguments.reverse(),
            Node::Exists(_, parts) => parts[0] = !parts[0],
            Node::Iff(left, _) => *left = !*left,
        };
        assert!(refusal(&original, alter).is_some(), "{index}");
    }
}

/// Some x is 1 and some x is 2, but none is both.
#[test]
fn a_variable_cannot_be_dropped_while_another_part_uses_it() {
    let mut terms = Arithmetic::default();
    let (x, sum) = terms.variable("x").unwrap();
    let parts = [1, 2].map(|value| terms.is_zero(&sum.minus(&Sum::of(value))).unwrap());
    let both = terms.logic.exists(vec![x], parts);
    let original = certificate(&terms.logic.question(Numeration::Base(2), &[], &[both], false));
    let forge = |c: &mut Certificate| {
        let witness = c.automata.len();
        c.automata.push(draft::constant(2, true));
        let drop_x = Step::Project { operand: 0, variables: vec![x], witness };
        c.steps[2] = vec![drop_x.clone(), drop_x, Step::Conjoin { left: 0, right: 1, witness }];
        c.least = Some(Vec::new());
    };
    assert_eq!(original.least, None);
    assert!(refusal(&original, forge).unwrap().contains("do not fit"));
}

#[test]
fn bits_and_powers_are_solved_in_their_own_digits() {
    for (op, expected) in [(BitOp::And, [6, 6]), (BitOp::Or, [0, 6]), (BitOp::Xor, [0, 6])] {
        let question = question(|terms, v| {
            let result = terms.bits(op, &v[0], &v[1]).unwrap();
            vec![terms.is_zero(&result.minus(&Sum::of(6))).unwrap()]
        });
        assert_eq!(least(&question), numbers(&[expected[0], expected[1], 0]));
    }
    for (k, expected) in [(2, 1024), (3, 2187), (8, 4096), (10, 10_000), (100, 10_000)] {
        let question = question(|terms, v| {
            vec![
                terms.is_power(&v[0], k).unwrap(),
                terms.is_natural(&v[0].minus(&Sum::of(1001))).unwrap(),
            ]
        });
        assert_eq!(least(&question), numbers(&[expected, 0, 0]));
    }
}

#[test]
fn each_limit_stops_a_proof_that_passes_without_it() {
    let question =
        question(|terms, v| vec![terms.is_zero(&combination(&[9000, -1], v, 1)).unwrap()]);
    assert_eq!(least(&question), numbers(&[0, 1, 0]));
    let usual = Limits::default();
    for (key, limits) in [
        ("automaton_states", Limits { automaton_states: 9000, ..usual }),
        ("solver_memory", Limits { solver_memory: 1, ..usual }),
        ("steps", Limits { steps: 100_000, ..usual }),
    ] {
        let failure = answer(&question, "", &Context { limits, ..Context::default() }).unwrap_err();
        assert!(matches!(failure, Failure::TooLarge { limit, .. } if limit == key), "{failure:?}");
    }
    let context = Context::default();
    context.cancel.request();
    assert_eq!(answer(&question, "", &context).unwrap_err(), Failure::Cancelled);

    let bytes = encode::certificate(&certificate(&question));
    for limits in [Limits { solver_memory: 1, ..usual }, Limits { steps: 100_000, ..usual }] {
        let refusal = proof::check(bytes.clone(), &limits, &Default::default()).unwrap_err();
        assert_eq!(refusal.0, EXHAUSTED);
    }
}

#[test]
fn the_cache_serves_only_the_same_question_under_the_same_trust() {
    let folder = tempfile::tempdir().unwrap();
    let entries = || std::fs::read_dir(folder.path()).unwrap().count();
    let certified =
        Context { cache: Cache::at(folder.path().into(), 1 << 20), ..Context::default() };
    let drafting = Context { certify: false, ..certified.clone() };
    assert!(matches!(answer(&example(), "", &drafting), Ok(Solved::Uncertified(_))));
    let cold = answer(&example(), "", &certified).unwrap();
    assert!(matches!(cold, Solved::Certified(_)));
    assert_eq!(entries(), 2);

    // A cancelled run can only succeed by reading the cache.
    certified.cancel.request();
    assert_eq!(answer(&example(), "", &certified).unwrap().certificate, cold.certificate);
    let other = Question { is_universal: false, ..example() };
    assert_eq!(answer(&other, "", &certified).unwrap_err(), Failure::Cancelled);
}
