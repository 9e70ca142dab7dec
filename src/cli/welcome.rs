//! What a person sees who starts the program with no arguments, as by a double click.

use std::io::{self, BufRead, IsTerminal};

use super::shared::output::note;

const WELCOME: &str = "\
Chuhe 楚河

Press Enter to play xiangqi in your browser.
按回车键，在浏览器中下象棋。
Nhấn Enter để chơi cờ tướng trong trình duyệt.

`chuhe play` is a game in this window, and `chuhe --help` has the rest.
In a GUI, add this program as an engine. `ucci` and `uci` are answered here too.";

/// Whether there is a person, who asks for the board. Any other line is left for the protocols.
pub fn wants_board() -> bool {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return false;
    }
    note(WELCOME);
    io::stdin().lock().fill_buf().is_ok_and(|line| matches!(line, b"\n" | b"\r\n"))
}
