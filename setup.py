from runpy import run_path

from setuptools import find_packages, setup

kernel_build = run_path("engine/kernel_build.py")
plies_build = run_path("arena/plies_build.py")
# The referee's compiled loop calls poll(2), which Windows lacks.
loops = [] if kernel_build["FOR_WINDOWS"] else [plies_build["plies_extension"]()]

PACKAGE_FOLDERS = {
    "spline_rules": "protocol/spline_rules",
    "spline_protocol": "protocol/spline_protocol",
    "spline_engine": "engine/spline_engine",
    "spline_arena": "arena/spline_arena",
    "spline_configs": "configs",
}

setup(
    package_dir=PACKAGE_FOLDERS,
    packages=[*find_packages("protocol"), *find_packages("engine"), *find_packages("arena"), "spline_configs"],
    ext_modules=[*kernel_build["kernel_extensions"](), *loops],
    cmdclass={"build_ext": kernel_build["BuildKernel"]},
    include_package_data=False,
    package_data={
        "": ["py.typed"],
        "spline_arena.check": ["games/*.txt"],
        "spline_arena": ["report/assets/*", "web/assets/*", "starters/templates/*", "starters/templates/*/*"],
        "spline_arena.presentation.manual": ["*.md"],
        "spline_configs": ["*.yaml", "*.json", "books/*.txt"],
    },
)
