fn main() -> std::process::ExitCode {
    gate_tests::TOOL.main()
}
