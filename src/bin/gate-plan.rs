fn main() -> std::process::ExitCode {
    gate_plan::TOOL.main()
}
