//! Fullscreen in a browser, which may refuse it or not have it at all.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::js_sys::Reflect;
use winit::platform::web::WindowExtWebSys;
use winit::window::Window;

/// Learns that a request for fullscreen has failed, which winit does not pass on.
pub(super) struct Refusals {
    has_come: Rc<Cell<bool>>,
}

impl Refusals {
    pub(super) fn watch(window: &Rc<Window>) -> Self {
        let has_come = Rc::new(Cell::new(false));
        let (flag, weak) = (Rc::clone(&has_come), Rc::downgrade(window));
        let listener = Closure::<dyn FnMut()>::new(move || {
            flag.set(true);
            // It wakes the event loop.
            weak.upgrade().inspect(|window| window.request_redraw());
        });
        let listener = listener.into_js_value();
        if let Some(canvas) = window.canvas() {
            for name in ["fullscreenerror", "webkitfullscreenerror"] {
                (canvas.add_event_listener_with_callback(name, listener.unchecked_ref())).ok();
            }
        }
        Self { has_come }
    }

    /// Whether winit may be asked, or else counts a refusal. An iPhone has neither of the methods that
    /// winit calls, so the call would throw.
    pub(super) fn may_ask(&self, window: &Window) -> bool {
        let has_method = |name: &str| {
            let method = (window.canvas()).and_then(|it| Reflect::get(&it, &name.into()).ok());
            method.is_some_and(|it| it.is_function())
        };
        let exists = has_method("requestFullscreen") || has_method("webkitRequestFullscreen");
        if !exists {
            self.has_come.set(true);
            window.request_redraw();
        }
        exists
    }

    pub(super) fn take(&self) -> bool {
        self.has_come.take()
    }
}
