//! Serves the files of one folder on 127.0.0.1, which browsers trust with WebGPU.

use std::collections::HashMap;
use std::fs;
use std::net::Ipv4Addr;
use std::path::Path;

use anyhow::anyhow;
use tiny_http::{Header, Response, Server};

const MEDIA_TYPES: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".css", "text/css"),
    (".js", "text/javascript"),
    (".wasm", "application/wasm"),
];

pub fn serve(folder: &Path, port: u16) -> anyhow::Result<()> {
    let files = files_by_url(folder)?;
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("port {port}: {error}; choose another with --port"))?;
    println!("Open http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        let path = request.url().split('?').next().unwrap_or_default();
        let response = match files.get(if path == "/" { "/index.html" } else { path }) {
            Some((header, bytes)) => Response::from_data(&bytes[..]).with_header(header.clone()),
            None => Response::from_string("There is no such file.").with_status_code(404),
        };
        // A browser that has gone away needs no answer.
        _ = request.respond(response);
    }
    Ok(())
}

/// Each file's type and bytes. They are read ahead, so that no URL ever becomes a path.
fn files_by_url(folder: &Path) -> anyhow::Result<HashMap<String, (Header, Vec<u8>)>> {
    let mut files = HashMap::new();
    for file in fs::read_dir(folder)? {
        let file = file?;
        let url = format!("/{}", file.file_name().display());
        if let Some((_, media_type)) = MEDIA_TYPES.iter().find(|(end, _)| url.ends_with(end)) {
            let header = Header::from_bytes("Content-Type", *media_type).expect("it is ASCII");
            files.insert(url, (header, fs::read(file.path())?));
        }
    }
    Ok(files)
}
