//! The one service that talks to the worker. One request runs at a time and only the latest waits behind it.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::Callback;

use crate::report::{Outcome, Report};
use crate::request::Request;
use crate::state::Action;

/// Includes the analyser's download on a slow connection.
const PATIENCE_SECONDS: u32 = 60;

/// What `www/worker.js` posts.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Report(Rc<Report>),
    /// The input was refused; the worker is sound.
    Refused(String),
    Crashed(String),
}

pub struct Analyser {
    dispatch: Callback<Action>,
    connection: RefCell<Option<Connection>>,
    running: RefCell<Option<Running>>,
    wanted: RefCell<Option<Request>>,
}

struct Running {
    request: Request,
    is_retry: bool,
    _deadline: Timeout,
}

struct Connection {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

impl Analyser {
    pub fn new(dispatch: Callback<Action>) -> Self {
        Self { dispatch, connection: RefCell::default(), running: RefCell::default(), wanted: RefCell::default() }
    }

    /// Replaces whatever was waiting to run.
    pub fn want(self: &Rc<Self>, request: Option<Request>) {
        self.wanted.replace(request);
        if self.running.borrow().is_none()
            && let Some(request) = self.wanted.take()
        {
            self.send(request, false);
        }
    }

    fn send(self: &Rc<Self>, request: Request, is_retry: bool) {
        let posted = self.post(&request);
        let this = Rc::clone(self);
        let give_up = move || this.crashed(format!("no answer in {PATIENCE_SECONDS} seconds"));
        let _deadline = Timeout::new(PATIENCE_SECONDS * 1000, give_up);
        self.running.replace(Some(Running { request, is_retry, _deadline }));
        if let Err(error) = posted {
            self.crashed(error.unchecked_into::<js_sys::Error>().message().into());
        }
    }

    fn post(self: &Rc<Self>, request: &Request) -> Result<(), JsValue> {
        let message = request.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?;
        let connection = self.connection.take().map_or_else(|| self.connect(), Ok)?;
        connection.worker.post_message(&message)?;
        self.connection.replace(Some(connection));
        Ok(())
    }

    fn connect(self: &Rc<Self>) -> Result<Connection, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("worker.js", &options)?;

        let this = Rc::clone(self);
        let on_message = EventListener::new(&worker, "message", move |event| {
            match serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data()) {
                Ok(Reply::Report(report)) => this.finish(Ok(report)),
                Ok(Reply::Refused(message)) => this.finish(Err(message)),
                Ok(Reply::Crashed(cause)) => this.crashed(cause),
                Err(error) => this.crashed(format!("unreadable reply: {error}")),
            }
        });
        let this = Rc::clone(self);
        let on_error = EventListener::new(&worker, "error", move |_| this.crashed("its script failed".into()));
        Ok(Connection { worker, _listeners: [on_message, on_error] })
    }

    fn finish(self: &Rc<Self>, outcome: Outcome) {
        let Some(Running { request, .. }) = self.running.take() else { return };
        self.want(self.wanted.take().filter(|wanted| *wanted != request));
        self.dispatch.emit(Action::Answered(request, outcome));
    }

    /// Tries once more in a new worker. After a second failure the next edit starts another.
    fn crashed(self: &Rc<Self>, cause: String) {
        self.connection.take();
        if self.running.borrow().as_ref().is_some_and(|running| running.is_retry) {
            self.dispatch.emit(Action::Dismiss);
            return self.finish(Err(format!("The analyser failed twice ({cause}). Edit the text to try again.")));
        }
        if let Some(Running { request, .. }) = self.running.take() {
            self.send(request, true);
            self.dispatch.emit(Action::WorkerRestarted(cause));
        }
    }
}
