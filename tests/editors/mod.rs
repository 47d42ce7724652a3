//! Real editors, set up as docs/editors.md says.

mod helix;

use std::env;
use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, folder, repository};

/// A command that finds our binary on PATH and keeps its files in `home`.
fn isolated(program: impl AsRef<std::ffi::OsStr>, home: &Path) -> Command {
    let ours = Path::new(BINARY).parent().unwrap().to_owned();
    let path =
        env::join_paths([ours].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
    let mut command = Command::new(program);
    command.current_dir(home).env("PATH", path.unwrap());
    for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] {
        command.env(variable, home);
    }
    command
}

/// Runs one scenario of neovim.lua.
fn neovim(scenario: &str) {
    let home = folder(&[]);
    let output = isolated(env::var_os("NVIM").unwrap_or("nvim".into()), home.path())
        .args([
            "--headless",
            "--clean",
            "-n",
            "--cmd",
            "lua vim.opt.rtp:append(vim.env.REPOSITORY .. '/editors/nvim')",
        ])
        .args([
            "-c",
            "lua dofile(vim.env.REPOSITORY .. '/tests/editors/neovim.lua')",
            "-c",
            "cquit",
        ])
        .env("REPOSITORY", repository())
        .env("SCENARIO", scenario)
        .output()
        .expect("Neovim is neither in NVIM nor on PATH");
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("scenario passed"), "{said}");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_recognises_and_colours_dumps() {
    neovim("recognition");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_shows_and_mends_mistakes() {
    neovim("mending");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_keeps_only_what_a_line_needs() {
    neovim("keep_only");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_shows_machine_code_in_hovers_hints_and_the_split() {
    neovim("machine_code");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_switches_between_the_drivers_code_and_ours() {
    neovim("drivers_code");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_shows_pressure_and_jumps_to_its_peak() {
    neovim("pressure");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_counts_gprs_on_r600() {
    neovim("r600");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_keeps_a_target_for_its_file() {
    neovim("targets");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_keeps_its_place_behind_a_progress_meter() {
    neovim("progress_meter");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_lists_passes_jumps_between_them_and_shows_diffs() {
    neovim("passes");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_finds_a_miscompile_and_shows_values() {
    neovim("verify");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_stops_a_long_search_on_command_and_on_an_edit() {
    neovim("long_search");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_shows_a_log_on_its_glsl_beside_another_server() {
    neovim("sources");
}

#[test]
#[ignore = "needs Neovim 0.12 or later, in NVIM or on PATH"]
fn neovim_captures_a_trusted_shader_on_command_and_on_writing() {
    neovim("capture");
}

#[test]
#[ignore = "needs Neovim 0.12 or later, RADV and glslang"]
fn neovim_shows_hints_from_the_installed_driver_or_says_that_it_is_too_old() {
    neovim("real_capture");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_recognises_pastes_and_remembers_files() {
    neovim("pastes");
}

#[test]
#[ignore = "needs Neovim and NIR_CORPUS"]
fn neovim_recognises_every_log_of_the_corpus() {
    neovim("corpus");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_finds_a_target_by_any_name_and_uses_it_at_once() {
    neovim("picking");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_shows_the_lens_of_line_one() {
    neovim("first_lens");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_names_the_split_rewinds_it_and_closes_it_with_its_source() {
    neovim("views");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_names_a_server_that_fails_and_restarts_it() {
    neovim("failures");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, in NVIM or on PATH"]
fn neovim_lists_a_log_on_disk_and_opens_its_dumps() {
    neovim("logs_on_disk");
}
