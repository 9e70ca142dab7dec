//! The `chuhe` binary.

fn main() -> std::process::ExitCode {
    chuhe::cli::run()
}
