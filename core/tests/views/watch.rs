//! Watching a run: its moves, forward and back, its heat and its counts.

use crate::page::{named, tester_on};
use irstep::document::{Document, StepName};
use irstep::view::Tester;
use irstep::view::testing::*;
use irstep::view::{LensView, Tone};

const FACTORIAL: &str = "declare void @putint(i32)
define i32 @fact(i32 %n) {
entry:
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @fact(i32 %less)
  %product = mul i32 %n, %rest
  call void @putint(i32 %product)
  br label %done
done:
  %result = phi i32 [ 1, %entry ], [ %product, %more ]
  ret i32 %result
}
define i32 @main() {
  %a = call i32 @fact(i32 2)
  %b = call i32 @fact(i32 0)
  ret i32 %a
}";

const COUNT: &str = "define i32 @count(i32 %n) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %i = load i32, ptr %slot
  %next = add i32 %i, 1
  store i32 %next, ptr %slot
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
never:
  br label %done
done:
  ret i32 %i
}";

struct Watch {
    tester: Tester,
    request: WatchRequest,
}

impl Watch {
    fn of(document: Document, entry: &str, arguments: &str, shown: &str) -> Watch {
        let tester = tester_on(document);
        let run = RunRequest {
            step: named("input"),
            function: entry.into(),
            arguments: arguments.into(),
        };
        Watch { tester, request: WatchRequest { run, shown: shown.into(), moves: 0 } }
    }

    fn call(input: &str, function: &str, arguments: &str) -> Watch {
        Watch::of(Document::new(input, ""), function, arguments, function)
    }

    fn reply(&mut self) -> Option<TestReply> {
        let tester = &mut self.tester;
        let replies = std::iter::from_fn(|| tester.is_busy().then(|| tester.advance()));
        replies.flatten().find(|reply| !matches!(reply, TestReply::Progress(_)))
    }

    /// The view comes before any verdict.
    fn at(&mut self, moves: u32) -> LensView {
        self.request.moves = moves;
        self.tester.handle(TestRequest::Watch(Some(self.request.clone())));
        let Some(TestReply::Watched(request, view)) = self.reply() else { panic!("no view") };
        assert_eq!(request, self.request);
        *view
    }

    fn story(&mut self) -> String {
        let tell = |view: LensView| {
            let notes = view.overlay.lines.iter().filter_map(|line| line.note.as_deref());
            let edge = view.overlay.edges.iter().map(|edge| format!("{}→{}", edge.from, edge.to));
            let items = view.items[1..].iter().map(|item| item.text.clone());
            let state: Vec<_> = items.chain(notes.map(str::to_owned)).chain(edge).collect();
            format!("{}\n    {}\n", view.caption, state.join(" | "))
        };
        (0..=self.at(0).moves.unwrap().total).map(|moves| tell(self.at(moves))).collect()
    }
}

#[test]
fn each_move_is_told_with_the_values_of_its_frame() {
    let stories = [
        Watch::of(Document::new(FACTORIAL, ""), "main", "", "fact").story(),
        Watch::call(FACTORIAL, "main", "").story(),
        Watch::call(COUNT, "count", "2").story(),
    ];
    expect_test::expect_file!["fixtures/watch.txt"].assert_eq(&stories.join("\n"));
}

#[test]
fn a_move_looks_the_same_from_wherever_it_is_reached() {
    for (input, function, argument) in [(COUNT, "count", "150"), (FACTORIAL, "fact", "80")] {
        let mut watch = Watch::call(input, function, argument);
        for moves in [600, 601, 601, 513, 512, 257, 256, 255, 9999, 700, 0, 1, 0, 258] {
            assert_eq!(watch.at(moves), Watch::call(input, function, argument).at(moves));
        }
    }
}

#[test]
fn heat_counts_the_whole_run() {
    let blocks = Watch::call(COUNT, "count", "7").at(1).overlay.blocks;
    let counts: Vec<_> = blocks.iter().map(|block| (block.above.as_deref(), block.heat)).collect();
    let once = (Some("runs 1×"), Some(33));
    assert_eq!(counts, [once, (Some("runs 7×"), Some(100)), (None, None), once]);
    assert_eq!((blocks[0].tone, blocks[2].tone), (Tone::Current, Tone::Faded));
}

#[test]
fn missing_arguments_are_made_up_and_shown() {
    let input = "define i8 @f(i32 %n, ptr %p, double %x, i1 %c, <2 x i128> %v) {
        %at = getelementptr i8, ptr %p, i32 %n
        %byte = load i8, ptr %at
        ret i8 %byte
    }";
    let view = Watch::call(input, "f", "").at(1);
    assert!(view.caption.ends_with("gives `%p + 5`."), "{}", view.caption);
    assert_eq!(
        view.items[0].text,
        "The run of `@f(5, a heap block, 2.0, false, <5, 3>)` with default arguments returns `0`."
    );
}

#[test]
fn a_run_that_goes_wrong_or_is_cut_says_so() {
    let last = |mut watch: Watch| watch.at(u32::MAX).caption;
    let divides = "define i32 @f(i32 %n) {\n %q = sdiv i32 1, %n\n ret i32 %q\n}";
    let fault = last(Watch::call(divides, "f", "0"));
    assert!(fault.starts_with("At `%q = sdiv i32 1, %n`, the run ends in undefined"), "{fault}");
    assert!(last(Watch::call(divides, "f", "zero")).contains("`zero` is no `i32`"));
    assert!(last(Watch::call(COUNT, "count", "-1")).contains("cut after 1000000 moves"));
    for fuel in 1..12 {
        let mut document = Document::new(FACTORIAL, "");
        document.run.fuel = Some(fuel);
        assert!(last(Watch::of(document, "main", "", "fact")).contains("ran out of fuel"));
    }
    let elsewhere = Watch::of(Document::new(FACTORIAL, ""), "fact", "1", "main");
    assert!(last(elsewhere).contains("executes nothing of `@main`"));
    let invalid = FACTORIAL.replace("[ 1, %entry ]", "[ 1, %done ]");
    assert!(last(Watch::of(Document::new(invalid, ""), "main", "", "fact")).contains("not valid"));
}

#[test]
fn the_steps_are_counted_once() {
    let mut watch = Watch::of(Document::new(COUNT, "mem2reg,mem2reg"), "count", "4", "count");
    let totals = [("input", 1), ("mem2reg", 1), ("mem2reg", 2)].map(|(pass, occurrence)| {
        watch.request.run.step = StepName { occurrence, ..named(pass) };
        watch.at(0).moves.map(|moves| u64::from(moves.total))
    });
    let Some(TestReply::Counted(counts)) = watch.reply() else { panic!("no counts") };
    assert_eq!((&counts.executed[..], totals), (&totals[..], [Some(24), Some(14), Some(14)]));
    watch.at(3);
    assert!(std::iter::from_fn(|| watch.reply()).all(|r| !matches!(r, TestReply::Counted(_))));
}
