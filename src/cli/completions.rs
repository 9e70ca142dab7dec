//! `chuhe completions`: a script that teaches a shell the commands and flags.

use clap_complete::Shell;

use super::shared::Failure;
use super::shared::output::say;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> Result<(), Failure> {
    // The generator panics on a failed write, so it is kept away from stdout.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "chuhe", &mut script);
    say(String::from_utf8_lossy(&script).trim_end())
}
