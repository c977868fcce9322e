fn main() -> std::process::ExitCode {
    gate_md::TOOL.main()
}
