fn main() -> std::process::ExitCode {
    gate_git::TOOL.main()
}
