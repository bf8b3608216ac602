//! The one service that talks to the worker. One request runs at a time and only the latest waits behind it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::{Array, Date};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::Callback;

use super::host::{self, Reply};
use crate::report::{Failure, Outcome, Report};
use crate::request::Request;
use crate::state::{Action, Notice};

/// A stale run younger than this is left to finish, because a new worker starts cold.
const GRACE_MS: f64 = 2000.0;

pub struct Analyser {
    pub dispatch: Callback<Action>,
    connection: RefCell<Option<Connection>>,
    running: RefCell<Option<Running>>,
}

struct Running {
    request: Rc<Request>,
    is_retry: bool,
    started: f64,
}

struct Connection {
    worker: Worker,
    /// Those that it has been sent.
    archives: BTreeSet<Rc<str>>,
    _listeners: [EventListener; 2],
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

impl Analyser {
    pub fn new(dispatch: Callback<Action>) -> Self {
        Self { dispatch, connection: RefCell::default(), running: RefCell::default() }
    }

    /// Called after every change of the state, which an answer is too.
    pub fn want(self: &Rc<Self>, request: Option<Request>) {
        let is_obsolete =
            |run: &Running| Some(&*run.request) != request.as_ref() && Date::now() - run.started > GRACE_MS;
        if self.running.borrow().as_ref().is_some_and(is_obsolete) {
            self.stop();
        }
        if let Some(request) = request.filter(|_| self.running.borrow().is_none()) {
            self.send(Rc::new(request), false);
        }
    }

    pub fn stop(&self) {
        if self.running.take().is_some() {
            self.connection.take();
        }
    }

    fn send(self: &Rc<Self>, request: Rc<Request>, is_retry: bool) {
        let posted = self.post(&request);
        self.running.replace(Some(Running { request, is_retry, started: Date::now() }));
        if let Err(error) = posted {
            self.crashed(&String::from(error.unchecked_into::<js_sys::Error>().message()));
        }
    }

    fn post(self: &Rc<Self>, request: &Request) -> Result<(), JsValue> {
        let mut connection = self.connection.take().map_or_else(|| self.connect(), Ok)?;
        for id in request.trees.values().filter_map(|tree| tree.archive.as_ref()) {
            if connection.archives.insert(id.clone()) {
                connection.worker.post_message(&Array::of2(&id.as_ref().into(), &host::find_archive(id)))?;
            }
        }
        connection.worker.post_message(&serde_json::to_string(request).unwrap_or_default().into())?;
        self.connection.replace(Some(connection));
        Ok(())
    }

    fn connect(self: &Rc<Self>) -> Result<Connection, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("analyser.js", &options)?;
        let this = Rc::clone(self);
        let on_message = EventListener::new(&worker, "message", move |event| {
            this.receive(event.unchecked_ref::<MessageEvent>().data().unchecked_ref());
        });
        let this = Rc::clone(self);
        let on_error = EventListener::new(&worker, "error", move |_| this.crashed("its script failed"));
        Ok(Connection { worker, archives: BTreeSet::new(), _listeners: [on_message, on_error] })
    }

    fn receive(self: &Rc<Self>, reply: &Reply) {
        if let Some(json) = reply.report() {
            match Report::parse(&json) {
                Ok(report) => self.finish(Ok(Rc::new(report))),
                Err(error) => self.crashed(&format!("unreadable reply: {error}")),
            }
        } else if let Some(file) = reply.file() {
            host::download(&file.name(), &file.bytes());
            self.finish(Ok(Rc::default()));
        } else if let Some(message) = reply.refused() {
            self.finish(Err(Failure::Message(message)));
        } else {
            self.crashed(&reply.crashed().unwrap_or_default());
        }
    }

    fn finish(&self, outcome: Outcome) {
        if let Some(Running { request, .. }) = self.running.take() {
            self.dispatch.emit(Action::Answered(request, outcome));
        }
    }

    /// Tries once more in a new worker.
    fn crashed(self: &Rc<Self>, cause: &str) {
        self.connection.take();
        if self.running.borrow().as_ref().is_some_and(|running| running.is_retry) {
            return self.finish(Err(Failure::Message(format!("The analyser failed twice ({cause})."))));
        }
        if let Some(Running { request, .. }) = self.running.take() {
            self.send(request, true);
            let message = format!("The analyser stopped ({cause}) and was restarted.");
            self.dispatch.emit(Action::Notify(Some(Notice::Problem(message))));
        }
    }
}
