fn main() -> std::process::ExitCode {
    brief::TOOL.main()
}
