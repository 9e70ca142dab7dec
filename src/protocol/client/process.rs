//! A child process that can neither block its parent nor outlive it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::Spec;

/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 16 * 1024;
/// With this many lines unread, the child has to wait.
const MAX_UNREAD_LINES: usize = 4096;
const TIME_TO_QUIT: Duration = Duration::from_millis(500);

/// A line of output, stamped on arrival so that a busy parent costs the child no time.
pub(super) struct Heard {
    pub text: String,
    pub at: Instant,
}

pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<Heard>,
    ended: Option<ExitStatus>,
}

impl Process {
    pub fn spawn(spec: &Spec) -> io::Result<Self> {
        let mut command = Command::new(&spec.program);
        command.args(&spec.arguments).envs(spec.environment.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        system::isolate(&mut command);

        // Linux ties a child's life to the thread that spawned it, so the writer does that.
        let (input, to_write) = mpsc::channel::<String>();
        let (hand_over, spawned) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut child = command.spawn();
            let mut stdin = child.as_mut().ok().and_then(|child| child.stdin.take());
            hand_over.send(child).ok();
            for text in to_write {
                // A child that has gone is noticed by the reader.
                stdin.take_if(|pipe| pipe.write_all(text.as_bytes()).is_err());
            }
        })?;
        let mut child = spawned.recv().map_err(io::Error::other)??;

        let stdout = child.stdout.take().expect("stdout is piped");
        let (lines, output) = mpsc::sync_channel(MAX_UNREAD_LINES);
        let process = Self { child, input, output, ended: None };
        thread::Builder::new().spawn(move || forward(stdout, &lines))?;
        Ok(process)
    }

    pub fn send(&self, line: &str) {
        self.input.send(format!("{line}\n")).ok();
    }

    pub fn receive(&self, deadline: Instant) -> Result<Heard, RecvTimeoutError> {
        self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()))
    }

    /// Ends the child and whatever it started. One that has already exited keeps its own status.
    pub fn end(&mut self) -> Option<ExitStatus> {
        if self.ended.is_none() {
            system::kill_group(&self.child);
            self.child.kill().ok();
            self.ended = self.child.wait().ok();
        }
        self.ended
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        let deadline = Instant::now() + TIME_TO_QUIT;
        while self.receive(deadline).is_ok_and(|line| line.at < deadline) {}
        self.end();
    }
}

fn forward(stdout: ChildStdout, lines: &SyncSender<Heard>) {
    let mut reader = BufReader::new(stdout);
    let mut bytes = Vec::new();
    let mut starts_line = true;
    while reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|n| n > 0) {
        // The tail of a long line is passed on empty, so that even an endless one fills the queue.
        let text = if starts_line { String::from_utf8_lossy(&bytes) } else { "".into() };
        if lines.send(Heard { text: text.trim().into(), at: Instant::now() }).is_err() {
            return;
        }
        starts_line = bytes.ends_with(b"\n");
        bytes.clear();
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    /// In a group of its own, the child does not get the terminal's Ctrl-C and seem to crash.
    pub fn isolate(command: &mut Command) {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        // SAFETY: `prctl` is a bare system call, which may be made between fork and exec, and
        // this option takes one unsigned long.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                Ok(())
            });
        }
    }

    /// The child must not have been waited for, or its number could be someone else's by now.
    pub fn kill_group(child: &Child) {
        // SAFETY: this call touches no memory.
        unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    /// In a group of its own, the child does not get the console's Ctrl-C and seem to crash.
    pub fn isolate(command: &mut Command) {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    }

    pub fn kill_group(_child: &Child) {}
}
