//! `protocol::client` by itself.

use std::time::Duration;

use chuhe::protocol::client::{Client, ClientError};
use chuhe::rules::Game;

use crate::support::Scratch;

fn start(spec: &str) -> Result<Client, ClientError> {
    Client::start(&spec.parse().unwrap(), Duration::from_secs(120))
}

#[test]
fn a_divide_is_translated_and_checked() {
    let scratch = Scratch::new();
    let divide = |mock, depth| {
        start(&scratch.mock(mock)).unwrap().divide(&Game::default(), depth, Duration::MAX)
    };
    let counts = [("a0a9".parse().unwrap(), 5), ("b0c2".parse().unwrap(), 4)];
    assert_eq!(divide("uci:fairy", 1).unwrap(), counts);
    assert!(matches!(divide("uci:fairy", 2), Err(ClientError::PerftTotal(_, 4))));
    assert!(matches!(divide("ucci:sound", 3), Err(ClientError::NoPerft)));
}

#[test]
fn the_user_s_options_come_after_the_defaults() {
    let scratch = Scratch::new();
    let client = start(&(scratch.mock("ucci:sound") + ",usebook=true")).unwrap();
    assert_eq!(client.name(), "Mock");
    assert!(scratch.read("sound").contains(
        "setoption usebook false\nsetoption usemillisec true\nsetoption usebook true\nisready"
    ));
}

#[test]
fn what_is_no_xiangqi_engine_is_named() {
    let scratch = Scratch::new();
    assert!(matches!(start("uci:./no-such-engine"), Err(ClientError::Spawn(..))));
    assert!(matches!(start("uci:true"), Err(ClientError::Ended(_))));
    assert!(matches!(start(&scratch.mock("uci:chess")), Err(ClientError::NotXiangqi)));
    for spec in ["ucci:sleep 600", "ucci:yes"] {
        let started = Client::start(&spec.parse().unwrap(), Duration::from_millis(50));
        assert!(matches!(started, Err(ClientError::Silent("ucciok", _))), "{spec}");
    }
}
