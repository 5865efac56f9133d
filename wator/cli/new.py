"""`wator new`: the starter that the window's New fish writes."""

from argparse import Namespace

from wator.activities.activity import find_lesson
from wator.errors import UserError
from wator.files.disk import check_writable, write_new
from wator.files.starter import USUAL_NAME, class_name, starter


def execute(options: Namespace) -> None:
    check_writable(options.file, ".py")
    if options.lesson:
        write_new(options.file, find_lesson(options.lesson).starter())
        check = f'wator check "{options.file}" --against {options.lesson}'
        print(f"{find_lesson(options.lesson).handout.instructions}\nTo check it: {check}")
        return
    try:
        name = class_name(options.file.stem)
    except UserError:  # such as 7b.py or tuna.py, which are good names for a file
        name = USUAL_NAME
    write_new(options.file, starter(name))
    print(f'Wrote {name}. To see it swim: wator --fish "{options.file}" --add {name}=50')
