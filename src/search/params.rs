//! Every number of the search that games may tune.
//!
//! Each is a constant, except with the feature `tune`, where `CHUHE_TUNE=name=value:name=value`
//! overrides it. Margins are in Eval's units, reductions in [`PLY`]ths and factors in percent.

/// One ply of reduction.
pub(super) const PLY: i32 = 1024;

macro_rules! tunable {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub(super) fn $name() -> i32 {
                #[cfg(feature = "tune")]
                {
                    static VALUE: std::sync::LazyLock<i32> =
                        std::sync::LazyLock::new(|| overridden(stringify!($name)).unwrap_or($value));
                    *VALUE
                }
                #[cfg(not(feature = "tune"))]
                $value
            }
        )*

        /// Each number's name and built-in value.
        #[cfg(any(feature = "lab", feature = "tune"))]
        pub fn tunables() -> &'static [(&'static str, i32)] {
            &[$((stringify!($name), $value)),*]
        }
    };
}

/// # Panics
/// On a misspelt setting, which would otherwise make a match test nothing.
#[cfg(feature = "tune")]
fn overridden(wanted: &str) -> Option<i32> {
    let settings = std::env::var("CHUHE_TUNE").ok()?;
    settings.split_terminator(':').find_map(|setting| {
        let known =
            setting.split_once('=').filter(|(name, _)| tunables().iter().any(|it| it.0 == *name));
        let parsed = known.and_then(|(name, value)| Some((name, value.parse().ok()?)));
        let (name, value) = parsed.unwrap_or_else(|| panic!("CHUHE_TUNE: bad setting `{setting}`"));
        (name == wanted).then_some(value)
    })
}

tunable! {
    aspiration_min_depth = 4;
    aspiration_window = 16;

    unseen_max_depth = 3;
    reverse_futility_max_depth = 9;
    reverse_futility_margin = 70;
    null_min_depth = 3;
    null_base_reduction = 4;
    /// Each such lead over beta takes one more ply off the null move's search.
    null_eval_step = 200;
    probcut_min_depth = 5;
    probcut_margin = 200;
    /// From this depth, a node with no move from the table is searched a ply less.
    iir_min_depth = 4;

    /// With the square of the depth, the moves after which quiet ones are skipped.
    late_move_base = 5;
    futility_max_depth = 8;
    futility_base = 110;
    futility_margin = 100;
    history_prune_margin = 4000;
    quiet_exchange_margin = 25;
    capture_exchange_margin = 100;
    quiescence_futility_margin = 160;

    singular_min_depth = 6;
    /// In sixteenths for each ply of depth.
    singular_margin = 20;
    double_extension_margin = 20;

    reduction_min_depth = 2;
    reduction_base = 800;
    /// Times the logarithms of the depth and of the move's number.
    reduction_slope = 430;
    reduction_off_pv = 900;
    reduction_cut_node = 1500;
    reduction_not_improving = 700;
    reduction_table_capture = 800;
    reduction_capture = 1000;
    reduction_check = 1800;
    reduction_refuted_children = 800;
    /// The history that is worth one ply.
    reduction_history = 9000;
    deeper_research_margin = 50;

    history_bonus_slope = 170;
    history_bonus_max = 1800;
    /// In 16ths, as are the next two.
    continuation_weight = 16;
    capture_history_weight = 16;
    correction_weight = 16;
    check_bonus = 12_000;

    /// The moves over which a clock is spread.
    time_horizon = 40;
    time_soft_share = 150;
    time_hard_share = 500;
    /// How far the settledness of the best move and its score may scale the soft limit.
    time_scaling = 100;

    /// What the root side gives up for a repetition that a harsher referee would call its loss.
    disputed_draw_penalty = 300;
}
