#!/usr/bin/env bash
# A project can build streamcc as a part of itself, as FetchContent does.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
source "$SOURCE_DIR/tests/driver/project.sh"
need cmake ninja

check_project "add_subdirectory([[$SOURCE_DIR]] streamcc)"
