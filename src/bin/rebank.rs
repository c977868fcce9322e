fn main() -> std::process::ExitCode {
    rebank::TOOL.main()
}
