//! How a subcommand fails.

use std::path::Path;

use chuhe::eval::Network;

/// Whatever ends a subcommand early; its text is shown to the user.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Opens a network, and names the file in a failure.
pub fn open_network(path: &Path) -> Result<Network, Failure> {
    Ok(Network::open(path).map_err(|error| format!("{}: {error}", path.display()))?)
}
