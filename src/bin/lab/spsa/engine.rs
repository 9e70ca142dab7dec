//! Giving values to an engine that was built with the feature `tune`.

use std::time::{Duration, Instant};

use chuhe::protocol::client::{Client, ClientError, Limit, Spec};
use chuhe::rules::Game;

use super::parameter::Parameter;
use crate::Failure;

pub const VARIABLE: &str = "CHUHE_TUNE";
const PATIENCE: Duration = Duration::from_secs(30);

/// The text of [`VARIABLE`] that gives the parameters these values.
pub fn settings(parameters: &[Parameter], values: &[i32]) -> String {
    let setting = |(parameter, value): (&Parameter, _)| format!("{}={value}", parameter.name);
    parameters.iter().zip(values).map(setting).collect::<Vec<_>>().join(":")
}

pub fn with_settings(engine: &Spec, settings: &str) -> Spec {
    Spec { environment: vec![(VARIABLE.into(), settings.into())], ..engine.clone() }
}

/// Makes sure that the engine heeds `settings`, since any other would play on and tune nothing.
/// Only a `tune` build exits on a setting that it does not know.
pub fn check(engine: &Spec, settings: &str) -> Result<(), Failure> {
    let program = &engine.program;
    if let Err(error) = search(&with_settings(engine, settings)) {
        let hint = "was it built from the same source as `lab`?";
        return Err(format!("{program} fails with {VARIABLE}={settings}: {error}; {hint}").into());
    }
    if search(&with_settings(engine, "no_such_parameter=0")).is_ok() {
        return Err(format!("{program} ignores {VARIABLE}; build it with `--features tune`").into());
    }
    Ok(())
}

fn search(engine: &Spec) -> Result<(), ClientError> {
    let mut client = Client::start(engine, PATIENCE)?;
    client.go(&Game::default(), Limit::Depth(4));
    let reply = client.reply(Instant::now() + PATIENCE)?;
    reply.map(drop).ok_or(ClientError::Silent("bestmove", PATIENCE))
}
