//! A static file server on loopback.

use std::fs::File;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response};

pub struct Server(tiny_http::Server);

impl Server {
    pub fn bind(port: u16) -> Result<Server> {
        tiny_http::Server::http(("127.0.0.1", port))
            .map(Server)
            .map_err(|error| anyhow!("cannot listen on port {port} ({error}); choose another with --port"))
    }

    /// Serves `site` from a free port until the program ends, and gives its address.
    pub fn spawn(site: PathBuf) -> Result<String> {
        let server = Server::bind(0)?;
        let url = server.url();
        std::thread::spawn(move || server.serve(&site));
        Ok(url)
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.0.server_addr())
    }

    pub fn serve(&self, site: &Path) {
        for request in self.0.incoming_requests() {
            let response = match open(site, request.url()) {
                Some(response) => response.boxed(),
                None => Response::from_string("Not found").with_status_code(404).boxed(),
            };
            // A browser that has gone away is no reason to stop.
            let _ = request.respond(response);
        }
    }
}

fn open(site: &Path, url: &str) -> Option<Response<File>> {
    let name = url.split('?').next()?.trim_start_matches('/');
    let name = Path::new(if name.is_empty() { "index.html" } else { name });
    let path = site.join(name);
    let inside = name.components().all(|part| matches!(part, Component::Normal(_)));
    if !inside || !path.is_file() {
        return None;
    }
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let header = Header::from_bytes("Content-Type", kind.as_ref()).ok()?;
    Some(Response::from_file(File::open(path).ok()?).with_header(header))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_inside_the_site_are_served() {
        let site = crate::root().join("www");
        assert!(open(&site, "/?embed").is_some());
        assert!(open(&site, "/../Cargo.toml").is_none());
        assert!(open(&site, "/src").is_none());
    }
}
