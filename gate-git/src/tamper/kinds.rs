//! What a file is, by its path.

/// Whether a file of this name changes what a test runner or a checker does merely by being there.
pub fn steers_checks(name: &str) -> bool {
    ["pytest.ini", "tox.ini", "setup.cfg", "pyproject.toml"].contains(&name)
}

/// Whether a folder of this name holds other people's code, or a build's output.
pub fn is_foreign_folder(name: &str) -> bool {
    ["node_modules", "vendor", "site-packages", "__pycache__", "venv", "target", "dist", "build"].contains(&name)
}
