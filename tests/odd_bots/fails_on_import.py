import a_package_that_is_not_there


def act(view):
    return a_package_that_is_not_there.choose(view)
