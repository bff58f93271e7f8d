//! A Caucus backbone on loopback that answers in chunks, as the real one does, and times itself.
//! It is one thread on a bare socket: a server library's queues would count as the hook's time.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

pub const NEWS: &str = "the pool is exhausted when the retry job overlaps the nightly export";

pub struct Backbone {
    pub url: String,
    answers: Receiver<Duration>,
}

impl Backbone {
    /// Each read finds `news` new messages.
    pub fn start(news: u64) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let url = format!("http://{}", listener.local_addr()?);
        let (times, answers) = channel();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A connection ends with an error: that of reading past the last request.
                let _ = serve(&stream, news, &times);
            }
        });
        Ok(Self { url, answers })
    }

    /// The time spent on answers since the last call. The way there and back counts as the hook's.
    pub fn busy(&self) -> Result<Duration> {
        let times: Vec<_> = self.answers.try_iter().collect();
        ensure!(!times.is_empty(), "the hook made no request");
        Ok(times.iter().sum())
    }
}

fn serve(mut stream: &TcpStream, news: u64, times: &Sender<Duration>) -> Result<()> {
    let (mut reader, mut cursor) = (BufReader::new(stream), 0);
    loop {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            ensure!(reader.read_line(&mut head)? > 0, "closed");
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.unwrap_or("0").parse()?];
        reader.read_exact(&mut body)?;

        let start = Instant::now();
        let answer = if head.starts_with("GET") {
            json!({
                "channel": "incident", "kind": "ephemeral", "purpose": "checkout latency",
                "verbosity": "quiet", "renderBudgetChars": 200, "created_by": "mira",
                "created_ts": "2026-01-05T09:00:00.000Z#000000000001", "head": cursor,
            })
        } else if body.is_empty() {
            json!({ "cursor": 0 })
        } else {
            let from = serde_json::from_slice::<Value>(&body)?["cursor"].as_u64().unwrap_or(0);
            cursor = from + news;
            json!({ "messages": (from..cursor).map(message).collect::<Vec<_>>(), "cursor": cursor })
        };
        let answer = answer.to_string();
        let response = format!(
            "HTTP/1.1 200 OK\r\ncontent-type: application/json; charset=utf-8\r\n\
             transfer-encoding: chunked\r\n\r\n{:x}\r\n{answer}\r\n0\r\n\r\n",
            answer.len()
        );
        times.send(start.elapsed())?;
        stream.write_all(response.as_bytes())?;
    }
}

fn message(number: u64) -> Value {
    json!({
        "msg_id": format!("01J{number:023}"), "type": "finding", "body": NEWS, "status": "fyi",
        "agent_id": "agent-2", "owner": "mira", "v": 1,
        "ts": format!("2026-01-05T09:10:00.000Z#{number:012}"),
    })
}
