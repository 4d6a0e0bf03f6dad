//! What winit leaves out on X11: outliving the server, and what the window manager has done.

use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use libloading::Library;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt};
use x11rb::rust_connection::RustConnection;

use super::config::Closer;

static CLOSER: OnceLock<Closer> = OnceLock::new();
static IS_LOST: AtomicBool = AtomicBool::new(false);

/// Xlib ends the process when the server goes. With this, it closes the window instead.
#[expect(
    unsafe_code,
    reason = "Xlib's handlers can be set only through its C functions"
)]
pub(super) fn close_when_lost(display: NonNull<c_void>, closer: &Closer) -> Option<()> {
    type OnError = extern "C" fn(*mut c_void) -> c_int;
    type OnExit = extern "C" fn(*mut c_void, *mut c_void);
    type SetOnError = unsafe extern "C" fn(OnError) -> Option<OnError>;
    type SetOnExit = unsafe extern "C" fn(*mut c_void, OnExit, *mut c_void);

    extern "C" fn on_error(_: *mut c_void) -> c_int {
        0
    }
    extern "C" fn on_exit(_: *mut c_void, _: *mut c_void) {
        IS_LOST.store(true, Ordering::SeqCst);
        CLOSER.get().into_iter().for_each(Closer::close);
    }

    CLOSER.set(closer.clone()).ok()?;
    // SAFETY: winit has loaded this library and keeps it loaded, `display` is its open connection,
    // and the types are those of Xlib.h. Before 1.7 the first function is missing, and nothing is set.
    unsafe {
        let xlib = Library::new("libX11.so.6").ok()?;
        let set_on_exit = xlib.get::<SetOnExit>(b"XSetIOErrorExitHandler\0").ok()?;
        let set_on_error = xlib.get::<SetOnError>(b"XSetIOErrorHandler\0").ok()?;
        set_on_exit(display.as_ptr(), on_exit, ptr::null_mut());
        set_on_error(on_error);
    }
    Some(())
}

pub(super) fn is_lost() -> bool {
    IS_LOST.load(Ordering::SeqCst)
}

/// Reads a window's state, on a connection of its own.
pub(super) struct State {
    connection: RustConnection,
    window: u32,
    property: u32,
    fullscreen: u32,
}

impl State {
    pub(super) fn of(window: u32) -> Option<Self> {
        let (connection, _) = RustConnection::connect(None).ok()?;
        let atom = |name: &[u8]| Some(connection.intern_atom(false, name).ok()?.reply().ok()?.atom);
        Some(Self {
            property: atom(b"_NET_WM_STATE")?,
            fullscreen: atom(b"_NET_WM_STATE_FULLSCREEN")?,
            connection,
            window,
        })
    }

    pub(super) fn is_fullscreen(&self) -> Option<bool> {
        let asked = (self.connection).get_property(
            false,
            self.window,
            self.property,
            AtomEnum::ATOM,
            0,
            64,
        );
        let reply = asked.ok()?.reply().ok()?;
        Some(
            reply
                .value32()
                .is_some_and(|mut atoms| atoms.any(|atom| atom == self.fullscreen)),
        )
    }
}
