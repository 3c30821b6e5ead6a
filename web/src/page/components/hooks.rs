use gloo_timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

/// The inner width and height of an element; zero until it has been laid out.
#[hook]
pub fn use_size(node: &NodeRef) -> (i32, i32) {
    let size = use_state_eq(|| (0, 0));
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let element: Element = node.cast().unwrap_throw();
        let measured = element.clone();
        let measure = move || setter.set((measured.client_width(), measured.client_height()));
        measure();
        let on_resize = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(on_resize);
        }
    });
    *size
}

/// Scrolls a list to its selected option whenever `selected` changes.
#[hook]
pub fn use_selected_in_view<T: PartialEq + 'static>(list: &NodeRef, selected: T) {
    let list = list.clone();
    use_effect_with(selected, move |_| {
        let find = |list: Element| list.query_selector("[aria-selected=true]").unwrap_throw();
        if let Some(option) = list.cast().and_then(find) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            option.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
}

/// `value` as it was when it last stayed the same for a moment. What is drawn from that does not hold
/// up a step's first frames.
#[hook]
pub fn use_rested<T: Clone + PartialEq + 'static>(value: &T) -> T {
    // Blocks have stopped gliding by then.
    const MILLISECONDS: u32 = 300;
    let rested = use_state_eq(|| value.clone());
    let setter = rested.setter();
    use_effect_with(value.clone(), move |value| {
        let value = value.clone();
        let timer = Timeout::new(MILLISECONDS, move || setter.set(value));
        move || drop(timer)
    });
    (*rested).clone()
}
