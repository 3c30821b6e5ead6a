//! Where the selected instruction's operands come from, and where its result goes.

use super::shown::{GONE, Shown, count};
use super::{LensView, MAX_ITEMS};
use crate::Map;
use crate::ir::{Inst, LineId, Value};
use crate::view::render::anchor;
use crate::view::{Arrow, Tone};

pub fn show(shown: &Shown, selected: Option<LineId>) -> LensView {
    let mut view = LensView::default();
    let mut tones = Map::<Inst, Tone>::default();
    view.caption = match selected {
        None | Some(LineId::Block(_)) => {
            return LensView::only(
                "Select an instruction, or the `define` line for the parameters, to see the flow \
                 of values.",
            );
        }
        Some(LineId::Inst(inst)) if !shown.func.has_inst(inst) => return LensView::only(GONE),
        Some(LineId::Inst(inst)) => {
            tones.insert(inst, Tone::Current);
            let inputs = count(operands(shown, inst, &mut tones, &mut view), "operand");
            match shown.values(LineId::Inst(inst))[..] {
                [value] => {
                    let users = count(uses(shown, value, &mut tones, &mut view), "instruction");
                    format!("{} has {inputs}, and is used by {users}.", shown.name(inst))
                }
                _ => format!("{} has {inputs}, and no result.", shown.name(inst)),
            }
        }
        Some(LineId::Header) => {
            let parameters = shown.values(LineId::Header);
            parameters.iter().for_each(|&value| _ = uses(shown, value, &mut tones, &mut view));
            let users = count(tones.len(), "instruction");
            match parameters.len() {
                0 => "The function has no parameters.".into(),
                number => {
                    format!("The function has {}, used by {users}.", count(number, "parameter"))
                }
            }
        }
    };
    if view.overlay.arrows.len() > MAX_ITEMS {
        view.overlay.arrows.truncate(MAX_ITEMS);
        view.caption += &format!(" Only the first {MAX_ITEMS} arrows are drawn.");
    }
    tones.into_iter().for_each(|(inst, tone)| _ = view.tone_line(inst, tone));
    view.with_legend(&[
        (Tone::Current, "selected"),
        (Tone::Secondary, "defines an operand"),
        (Tone::Primary, "uses it"),
    ])
}

/// Lists and marks the definitions that `inst` reads, and counts its operands, constants too.
fn operands(shown: &Shown, inst: Inst, tones: &mut Map<Inst, Tone>, view: &mut LensView) -> usize {
    let values = shown.func.operands(inst).iter().filter(|value| value.as_block().is_none());
    let values: Map<Value, ()> = values.map(|&value| (value, ())).collect();
    if !values.is_empty() {
        view.list(0, "Operands".into(), None);
    }
    for &value in values.keys() {
        let home = shown.home(value);
        let text = match (value, home) {
            (_, Some(LineId::Inst(source))) => {
                tones.entry(source).or_insert(Tone::Secondary);
                located(shown, source)
            }
            (Value::Arg(_), _) => format!("{}, a parameter", shown.name(value)),
            (Value::Const(_), _) => format!("{}, a constant", shown.name(value)),
            _ => "A value that nothing defines".into(),
        };
        view.list(1, text, home);
        view.overlay.arrows.extend(home.map(|home| arrow(home, inst, Tone::Secondary)));
    }
    values.len()
}

/// Lists, marks and counts the instructions that use `value`.
fn uses(shown: &Shown, value: Value, tones: &mut Map<Inst, Tone>, view: &mut LensView) -> usize {
    let users = list_users(shown, value, view);
    for &user in &users {
        tones.entry(user).or_insert(Tone::Primary);
        view.overlay.arrows.extend(shown.home(value).map(|home| arrow(home, user, Tone::Primary)));
    }
    users.len()
}

/// Adds a heading, and an item for each instruction that uses `value`.
pub fn list_users(shown: &Shown, value: Value, view: &mut LensView) -> Vec<Inst> {
    let (users, name) = (shown.users(value), shown.name(value));
    let heading = if users.is_empty() { "No use" } else { "Uses" };
    view.list(0, format!("{heading} of {name} at this step"), None);
    users.iter().for_each(|&user| view.list(1, located(shown, user), Some(LineId::Inst(user))));
    users
}

fn located(shown: &Shown, inst: Inst) -> String {
    let block = shown.func.block_of(inst).map(|block| shown.name(block));
    format!("{} in {}", shown.code(inst), block.unwrap_or_default())
}

fn arrow(from: LineId, to: Inst, tone: Tone) -> Arrow {
    Arrow { from: anchor(from), to: anchor(LineId::Inst(to)), tone }
}
