//! The least HTTP client, so that the time measured is the server's.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use serde_json::json;

pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn connect(address: SocketAddr) -> io::Result<Client> {
        let stream = TcpStream::connect(address)?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        Ok(Client(BufReader::new(stream)))
    }

    /// The status and the body.
    pub fn post(&mut self, action: &str, code: &str) -> io::Result<(String, Vec<u8>)> {
        let body = json!({ "code": code }).to_string();
        let head =
            format!("Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        let request = format!("POST /api/exercises/bench/{action} HTTP/1.1\r\n{head}\r\n\r\n{body}");
        self.0.get_mut().write_all(request.as_bytes())?;
        let mut head = String::new();
        while self.0.read_line(&mut head)? > 2 {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.ok_or(io::ErrorKind::UnexpectedEof)?];
        self.0.read_exact(&mut body)?;
        Ok((head[9..12].to_owned(), body))
    }
}
