//! Every flag, engine option, JSON key and route of release 1 still answers.
//!
//! The `.txt` files record what that release answered, so they never change. With `CHUHE_BINARIES`
//! naming a folder that holds its `chuhe` and `lab`, these tests run against it instead.

#![cfg(all(feature = "lab", unix))]

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

fn binary(name: &str) -> PathBuf {
    let built = Path::new(env!("CARGO_BIN_EXE_chuhe")).with_file_name(name);
    env::var_os("CHUHE_BINARIES").map_or(built, |folder| Path::new(&folder).join(name))
}

/// A folder with the files that the cases name.
fn scratch() -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in fs::read_dir(format!("{TESTS}/release_1/files")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let network = format!("{TESTS}/../src/eval/network/built-in.nnue");
    fs::copy(network, folder.path().join("network.nnue")).unwrap();
    folder
}

/// A command or a request, and what it answered.
struct Case {
    question: String,
    status: i32,
    keys: Vec<String>,
}

impl Case {
    fn all(text: &str) -> Vec<Self> {
        let text = text.replace("\n    ", "\t");
        let read = |line: &str| {
            let (question, answer) = line.split_once('\t').unwrap();
            let mut words = answer.split_whitespace().map(String::from);
            let status = words.next().unwrap().parse().unwrap();
            Self { question: question.into(), status, keys: words.collect() }
        };
        text.lines().filter(|line| !line.starts_with('#')).map(read).collect()
    }

    fn lacking<'a>(&'a self, found: &BTreeSet<String>) -> Vec<&'a String> {
        self.keys.iter().filter(|&key| !found.contains(&format!(".{key}"))).collect()
    }
}

/// Notes each key of a line of JSON by its path, such as `.lines[].pv`, with and without its type.
fn note_keys(line: &str, found: &mut BTreeSet<String>) {
    let mut waiting = Vec::from_iter(serde_json::from_str(line).map(|all| (String::new(), all)));
    while let Some((path, value)) = waiting.pop() {
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "bool",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(items) => {
                waiting.extend(items.into_iter().map(|item| (format!("{path}[]"), item)));
                "array"
            }
            Value::Object(fields) => {
                waiting.extend(fields.into_iter().map(|(key, it)| (format!("{path}.{key}"), it)));
                "object"
            }
        };
        found.extend([format!("{path}:{kind}"), path]);
    }
}

#[test]
fn every_flag_is_taken_and_every_json_key_is_given() {
    let (folder, chuhe) = (scratch(), binary("chuhe").display().to_string());
    for case in Case::all(include_str!("commands.txt")) {
        let words = shlex::split(&case.question).unwrap();
        let expand = |word: &String| word.replace("$CHUHE", &chuhe).replace("$TESTS", TESTS);
        let mut command = Command::new(binary(&words[0]));
        let output =
            command.args(words[1..].iter().map(expand)).current_dir(&folder).output().unwrap();
        let (question, complaints) = (&case.question, String::from_utf8_lossy(&output.stderr));
        assert_eq!(output.status.code(), Some(case.status), "{question}\n{complaints}");
        let mut found = BTreeSet::new();
        output.stdout.lines().for_each(|line| note_keys(&line.unwrap(), &mut found));
        assert_eq!(case.lacking(&found), [""; 0], "{question}");
    }
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn every_route_answers_with_every_key() {
    let flags = "serve --port 0 --threads 1 --hash 1 --eval network --eval-file network.nnue";
    let (folder, mut command) = (scratch(), Command::new(binary("chuhe")));
    command
        .args(flags.split(' '))
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut server = Server(command.spawn().unwrap());
    let url = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let host = url.trim_start_matches("http://").trim_end_matches('/');

    for case in Case::all(include_str!("routes.txt")) {
        let (route, body) = case.question.split_once(' ').unwrap();
        let file = body.strip_prefix('@').map(|name| folder.path().join(name));
        let body = file.map_or(body.into(), |file| fs::read_to_string(file).unwrap());
        let mut stream = TcpStream::connect(host).unwrap();
        let head =
            format!("POST {route} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {}", body.len());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();

        let mut lines = BufReader::new(stream).lines().map(Result::unwrap);
        assert_eq!(lines.next().unwrap()[9..12], case.status.to_string(), "{}", case.question);
        let mut found = BTreeSet::new();
        // An analysis goes on for minutes, so stop at the line that completes the keys.
        while !case.lacking(&found).is_empty()
            && let Some(line) = lines.next()
        {
            note_keys(&line, &mut found);
        }
        assert_eq!(case.lacking(&found), [""; 0], "{}", case.question);
    }
}

/// All that the engine says to `commands`.
fn converse(commands: &str) -> String {
    let (folder, mut command) = (scratch(), Command::new(binary("chuhe")));
    command.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut engine = command.spawn().unwrap();
    engine.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
    String::from_utf8(engine.wait_with_output().unwrap().stdout).unwrap()
}

/// An option as any protocol announces it: its name, its kind and the values to try.
fn read_option(line: &str) -> (&str, &str, Vec<&str>) {
    let cecp = line.strip_prefix("feature option=\"").map(|rest| rest.trim_end_matches('"'));
    let (name, rest) = match cecp {
        Some(option) => option.split_once(" -").unwrap(),
        None => line["option ".len()..].trim_start_matches("name ").split_once(" type ").unwrap(),
    };
    let mut words = rest.split_whitespace();
    let kind = words.next().unwrap();
    let mut values: Vec<_> =
        words.filter(|it| !["default", "min", "max", "var", "///"].contains(it)).collect();
    // The most memory and threads are not for a test to take.
    values.retain(|value| !["1048576", "256"].contains(value));
    values.extend(values.is_empty().then_some(""));
    (name, kind, values)
}

#[test]
fn every_option_is_announced_and_takes_its_values() {
    let old: Vec<_> = include_str!("options.txt").lines().collect();
    for (greeting, prefix) in
        [("uci", "option name "), ("ucci", "option "), ("xboard\nprotover 2", "feature option=")]
    {
        let is_own = |line: &&str| {
            line.starts_with(prefix) && line.starts_with("option name ") == (greeting == "uci")
        };
        let handshake = converse(&format!("{greeting}\n"));
        let announced: Vec<_> = handshake.lines().filter(is_own).map(read_option).collect();
        let mut commands = vec![greeting.to_owned()];
        for (name, kind, values) in old.iter().copied().filter(is_own).map(read_option) {
            assert!(announced.iter().any(|it| (it.0, it.1) == (name, kind)), "{greeting}: {name}");
            commands.extend(values.iter().map(|value| match greeting {
                "uci" => format!("setoption name {name} value {value}"),
                "ucci" => format!("setoption {name} {value}"),
                _ => format!("option {name}={value}"),
            }));
        }
        assert!(commands.len() > 20);
        assert_eq!(converse(&(commands.join("\n") + "\n")), handshake, "a value was refused");
    }
}

#[test]
fn the_options_that_were_never_announced_still_work() {
    let options = "setoption name UCI_Variant value xiangqi\nsetoption name Skill Level value 20";
    let said =
        converse(&format!("uci\n{options}\nposition startpos\ngo depth 1 searchmoves h3e3\n"));
    assert!(said.contains("bestmove h3e3") && !said.contains("info string"), "{said}");
}
