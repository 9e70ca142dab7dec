//! Keeps other sites out, though the user's browser can reach this server on their behalf.

use hyper::StatusCode;
use hyper::header::{HOST, ORIGIN};
use hyper::http::request::Parts;

use super::denial::Denial;

/// A foreign name that resolves to this machine shows in `Host`, and a foreign page in `Origin`.
pub fn admit(request: &Parts) -> Result<(), Denial> {
    let forbid = |cause| Err(Denial::new(StatusCode::FORBIDDEN, cause));
    let mut hosts = request.headers.get_all(HOST).iter();
    let host = hosts.next().filter(|_| hosts.next().is_none()).and_then(|host| host.to_str().ok());
    let is_target = |host: &&str| request.uri.authority().is_none_or(|target| target == host);
    let Some(host) = host.filter(|host| is_local(host)).filter(is_target) else {
        return forbid("foreign Host: this server answers only as 127.0.0.1 or localhost");
    };
    let own_origin = format!("http://{host}");
    let mut origins = request.headers.get_all(ORIGIN).iter();
    if origins.all(|origin| origin.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes())) {
        Ok(())
    } else {
        forbid("foreign Origin: this server answers only its own page")
    }
}

/// Any port will do, so that the page also works through a forwarded one.
fn is_local(host: &str) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = with_port.map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|local| name.eq_ignore_ascii_case(local))
}
