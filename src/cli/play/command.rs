//! What the player can type. Every language's words work at any time.

use crate::board::Color;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Command {
    /// Any text that is no other command.
    Move,
    Undo,
    Hint,
    Moves,
    Board,
    Flip,
    Draw,
    Resign,
    New,
    Level,
    Save,
    Help,
    Quit,
}

const NAMES: [(Command, &[&str]); 12] = [
    (Command::Undo, &["undo", "悔棋", "đi lại"]),
    (Command::Hint, &["hint", "提示", "gợi ý"]),
    (Command::Moves, &["moves", "着法", "著法", "các nước"]),
    (Command::Board, &["board", "fen", "棋盘", "棋盤", "bàn cờ"]),
    (Command::Flip, &["flip", "翻转", "翻轉", "xoay"]),
    (Command::Draw, &["draw", "提和", "xin hòa", "xin hoà"]),
    (Command::Resign, &["resign", "认输", "認輸", "xin thua"]),
    (Command::New, &["new", "新局", "ván mới"]),
    (Command::Level, &["level", "难度", "難度", "cấp độ"]),
    (Command::Save, &["save", "保存", "lưu"]),
    (Command::Help, &["help", "?", "？", "帮助", "幫助", "trợ giúp"]),
    (Command::Quit, &["quit", "exit", "退出", "thoát"]),
];

impl Command {
    /// The command in a line, and what it is given.
    pub fn read(line: &str) -> (Self, &str) {
        let named = |command: Self, name: &str| {
            let (start, rest) = line.split_at_checked(name.len())?;
            // Chinese needs no space between words.
            let is_unspaced = name.chars().all(|it| it.len_utf8() == 3);
            let has_value = matches!(command, Self::New | Self::Level | Self::Save)
                && (is_unspaced || rest.starts_with(char::is_whitespace));
            // A terminal puts quotes around a file that is dropped on it.
            let value = rest.trim().trim_matches(['"', '\'']);
            (start.to_lowercase() == name && (rest.is_empty() || has_value))
                .then_some((command, value))
        };
        let find =
            |&(command, names): &(Self, &[&str])| names.iter().find_map(|it| named(command, it));
        NAMES.iter().find_map(find).unwrap_or((Self::Move, line))
    }

    /// Whether it makes sense only while the game goes on.
    pub fn needs_play(self) -> bool {
        matches!(self, Self::Move | Self::Hint | Self::Moves | Self::Draw | Self::Resign)
    }
}

pub fn read_side(text: &str) -> Option<Color> {
    match text.to_lowercase().trim_end_matches('方') {
        "red" | "红" | "紅" | "đỏ" => Some(Color::Red),
        "black" | "黑" | "đen" => Some(Color::Black),
        _ => None,
    }
}
