//! An HTTP server on loopback that answers in chunks, and a backbone made of it.

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Request {
    /// The method and the path.
    pub route: String,
    /// In lower case.
    pub headers: String,
    pub body: String,
}

#[derive(Clone)]
pub enum Answer {
    With(u16, String),
    Never,
    /// These bytes, and then the connection closes.
    Raw(Vec<u8>),
    /// A body that never ends: so many bytes at a time, with a pause between.
    Endless(usize, Duration),
}

impl Answer {
    pub fn error(status: u16, code: &str) -> Self {
        Self::With(status, json!({ "error": { "code": code, "message": "" } }).to_string())
    }
}

pub trait Stream: Read + Write + Send {}
impl<T: Read + Write + Send> Stream for T {}
pub type Wrap = Box<dyn Fn(TcpStream) -> Box<dyn Stream> + Send + Sync>;

/// TLS for `localhost` and `name`, spoken after `greet`, and its certificate.
pub fn tls(name: &str, greet: fn(&TcpStream)) -> (Wrap, String) {
    let own = rcgen::generate_simple_self_signed(["localhost".into(), name.into()]).unwrap();
    let key = own.signing_key.serialize_der().try_into().unwrap();
    #[expect(deprecated, reason = "ring is the product's provider")]
    let config =
        ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![own.cert.der().clone()], key);
    let config = Arc::new(config.unwrap());
    let wrap = move |stream: TcpStream| -> Box<dyn Stream> {
        greet(&stream);
        Box::new(StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream))
    };
    (Box::new(wrap), own.cert.pem())
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn start(answer: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        Self::behind(Box::new(|stream| Box::new(stream)), answer)
    }

    pub fn behind(wrap: Wrap, answer: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let seen = requests.clone();
        let answer = move |request: &Request| {
            seen.lock().unwrap().push(request.clone());
            answer(request)
        };
        std::thread::spawn(move || {
            std::thread::scope(|scope| {
                for stream in listener.incoming().flatten() {
                    scope.spawn(|| serve(wrap(stream), &answer));
                }
            });
        });
        Self { url, requests }
    }

    /// Those since the last call.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

pub fn read_head(stream: &mut impl BufRead) -> io::Result<String> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if stream.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(head)
}

fn serve(stream: Box<dyn Stream>, answer: impl Fn(&Request) -> Answer) -> io::Result<()> {
    let chunk = |text: &str| format!("{:x}\r\n{text}\r\n", text.len());
    let head = |status| {
        format!("HTTP/1.1 {status} X\r\nLocation: /moved\r\nTransfer-Encoding: chunked\r\n\r\n")
    };
    let mut stream = BufReader::new(stream);
    loop {
        let request = read_head(&mut stream)?;
        let (route, headers) = request.split_once(" HTTP/1.1").unwrap();
        let (route, headers, mut body) = (route.to_owned(), headers.to_lowercase(), String::new());
        let length = headers.lines().find_map(|line| line.strip_prefix("content-length: "));
        (&mut stream).take(length.map_or(0, |n| n.parse().unwrap())).read_to_string(&mut body)?;
        let out = stream.get_mut();
        match answer(&Request { route, headers, body }) {
            Answer::With(status, body) => {
                let (first, second) = body.split_at(body.floor_char_boundary(body.len() / 2));
                let parts = [first, second].into_iter().filter(|part| !part.is_empty());
                let body: String = parts.chain([""]).map(chunk).collect();
                out.write_all((head(status) + &body).as_bytes())?;
            }
            Answer::Never => {}
            Answer::Raw(bytes) => return out.write_all(&bytes).and_then(|()| out.flush()),
            Answer::Endless(size, pause) => {
                out.write_all(head(200).as_bytes())?;
                loop {
                    out.write_all(chunk(&" ".repeat(size)).as_bytes())?;
                    std::thread::sleep(pause);
                }
            }
        }
    }
}

#[derive(Default)]
pub struct Channel {
    /// JSON texts.
    pub log: Vec<String>,
    pub restarts: u32,
    pub body_units: Option<usize>,
    /// Given in place of the descriptor.
    pub broken_descriptor: Option<Answer>,
    /// Reads from this cursor on fail.
    pub fails_from: Option<usize>,
}

/// Has the one channel `demo`.
pub struct Backbone {
    pub server: Server,
    channel: Arc<Mutex<Channel>>,
}

impl Backbone {
    pub fn start() -> Self {
        Self::behind(Box::new(|stream| Box::new(stream)))
    }

    pub fn behind(wrap: Wrap) -> Self {
        let channel = Arc::<Mutex<Channel>>::default();
        let shared = channel.clone();
        let server = Server::behind(wrap, move |request| shared.lock().unwrap().answer(request));
        Self { server, channel }
    }

    pub fn channel(&self) -> MutexGuard<'_, Channel> {
        self.channel.lock().unwrap()
    }

    pub fn post(&self, message: &Value) {
        self.channel().log.push(message.to_string());
    }

    pub fn say(&self, body: &str) {
        self.post(&json!({ "type": "note", "owner": "mira", "body": body }));
    }

    pub fn restart(&self) {
        let mut channel = self.channel();
        channel.log.clear();
        channel.restarts += 1;
    }
}

impl Channel {
    fn answer(&self, request: &Request) -> Answer {
        let head = self.log.len();
        let body = match request.route.split_once("/channels/").map(|(_, rest)| rest) {
            Some("demo/subscribe") => json!({ "cursor": head }),
            Some("demo/read") => return self.read(&serde_json::from_str(&request.body).unwrap()),
            Some("demo") => match &self.broken_descriptor {
                Some(answer) => return answer.clone(),
                None => json!({
                    "renderBudgetChars": self.body_units.unwrap_or(200),
                    "created_ts": format!("2026-01-01T00:00:00.000Z#{:012}", self.restarts),
                    "head": head,
                }),
            },
            _ => return Answer::error(404, "unknown_channel"),
        };
        Answer::With(200, body.to_string())
    }

    fn read(&self, asked: &Value) -> Answer {
        let from = asked["cursor"].as_u64().unwrap() as usize;
        let Some(waiting) = self.log.get(from..) else {
            return Answer::error(400, "invalid_cursor");
        };
        if self.fails_from.is_some_and(|first| from >= first) {
            return Answer::error(500, "internal_error");
        }
        let page = &waiting[..waiting.len().min(asked["limit"].as_u64().unwrap_or(500) as usize)];
        let cursor = from + page.len();
        Answer::With(200, format!(r#"{{"messages":[{}],"cursor":{cursor}}}"#, page.join(",")))
    }
}
