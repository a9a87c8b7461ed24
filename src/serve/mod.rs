//! The workbench's server. It listens on loopback only, holds no rules of its own, and after it has started it
//! touches no file.

mod api;
mod editing;
mod failure;
mod forms;
mod jobs;
mod playing;

use std::io::Read;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use api::Api;
use failure::Failure;
use tiny_http::{Header, Method, Request, Response};

use crate::{Error, report};

const LARGEST_REQUEST: usize = 8 << 20;
/// More requests than this at once are turned away.
const MOST_AT_ONCE: usize = 32;
const JSON: &str = "application/json";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'";
const PAGES: [(&str, &str, &str); 4] = [
    ("/", "text/html", include_str!("../../web/workbench.html")),
    ("/report.css", "text/css", report::STYLE),
    ("/workbench.css", "text/css", include_str!("../../web/workbench.css")),
    ("/workbench.js", "text/javascript", include_str!("../../web/workbench.js")),
];

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    api: Api,
    in_hand: AtomicUsize,
}

impl Server {
    /// Port 0 is any free one.
    pub fn bind(scenario: Option<&Path>, port: u16) -> Result<Self, Error> {
        let api = Api::new(scenario)?;
        let listen = || -> Result<_, Box<dyn std::error::Error + Send + Sync>> {
            let listener = TcpListener::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, port)))?;
            // Otherwise the end of each answer can wait 40 ms for an acknowledgement.
            socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
            Ok((listener.local_addr()?.port(), tiny_http::Server::from_listener(listener, None)?))
        };
        let (port, http) = listen().map_err(|error| {
            Error::Failed(format!("cannot listen on port {port}: {error}; choose another with --port"))
        })?;
        Ok(Self { http, port, api, in_hand: AtomicUsize::new(0) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests until the program is stopped.
    pub fn run(&self) {
        std::thread::scope(|scope| {
            for request in self.http.incoming_requests() {
                // Even a refusal gets a thread, since it may have to wait for a body that is slow to come.
                _ = std::thread::Builder::new().spawn_scoped(scope, || self.respond(request));
            }
        });
    }

    fn respond(&self, mut request: Request) {
        let is_busy = self.in_hand.fetch_add(1, Relaxed) >= MOST_AT_ONCE;
        let answer = std::panic::AssertUnwindSafe(|| {
            if is_busy { Err(Failure::new(503, "too many requests at once")) } else { self.answer(&mut request) }
        });
        let answer = std::panic::catch_unwind(answer)
            .unwrap_or_else(|_| Err(Failure::new(500, "Evenfield failed on this request")));
        self.in_hand.fetch_sub(1, Relaxed);
        let (status, kind, body) = match answer {
            Ok((kind, body)) => (200, kind, body),
            Err(Failure { status, body }) => (status, JSON, body.to_string()),
        };
        let mut response = Response::from_string(body).with_status_code(status).with_chunked_threshold(usize::MAX);
        let content_type = format!("{kind}; charset=utf-8");
        for (name, value) in [
            ("Content-Type", content_type.as_str()),
            ("Content-Security-Policy", POLICY),
            ("X-Content-Type-Options", "nosniff"),
            ("Cache-Control", "no-store"),
        ] {
            response.add_header(Header::from_bytes(name, value).expect("the headers are plain text"));
        }
        _ = request.respond(response);
    }

    /// The answer's media type and its text.
    fn answer(&self, request: &mut Request) -> Result<(&'static str, String), Failure> {
        self.check_sender(request)?;
        let url = request.url().to_owned();
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        match (request.method(), path.strip_prefix("/api/")) {
            (Method::Post, Some(call)) => Ok((JSON, self.api.call(call, query, &read_body(request)?)?.to_string())),
            (Method::Get | Method::Head, None) => {
                let page = PAGES.iter().find(|(known, ..)| *known == path);
                page.map(|&(_, kind, text)| (kind, text.into()))
                    .ok_or_else(|| Failure::new(404, "there is no such page"))
            }
            _ => Err(Failure::new(405, "that method is not allowed here")),
        }
    }

    /// Another site can make a browser send requests here, or give this address a name of its own.
    fn check_sender(&self, request: &Request) -> Result<(), Failure> {
        let values = |name: &'static str| {
            request.headers().iter().filter(move |header| header.field.equiv(name)).map(|header| header.value.as_str())
        };
        let is_own =
            |address: &str| ["127.0.0.1", "localhost"].iter().any(|host| address == format!("{host}:{}", self.port));
        let is_from_here = values("Origin").all(|origin| origin.strip_prefix("http://").is_some_and(is_own));
        let is_to_here = values("Host").count() == 1 && values("Host").all(is_own);
        if is_to_here && is_from_here {
            Ok(())
        } else {
            Err(Failure::new(403, "only the workbench's own page may ask"))
        }
    }
}

fn read_body(request: &mut Request) -> Result<Vec<u8>, Failure> {
    let too_large =
        || Failure::new(413, "this is over the workbench's limit of 8 MiB; the command line takes larger files");
    if request.body_length().is_some_and(|length| length > LARGEST_REQUEST) {
        return Err(too_large());
    }
    let mut body = Vec::new();
    let read = request.as_reader().take(LARGEST_REQUEST as u64 + 1).read_to_end(&mut body);
    read.map_err(|_| Failure::new(400, "the request was cut short"))?;
    if body.len() > LARGEST_REQUEST { Err(too_large()) } else { Ok(body) }
}
