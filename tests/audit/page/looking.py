"""What a reader sees. Each waits for the page to show what its address names."""


def settled(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    return page


def texts(page, selector):
    return settled(page).locator(selector).all_inner_texts()


def lit(page):
    boxes = settled(page).locator("#diagram .state.lit").all()
    return [box.get_attribute("id") for box in boxes]


def is_in_sight(page, selector):
    """Its middle is on the screen, and nothing covers or clips it."""
    return settled(page).eval_on_selector(
        selector,
        """(one) => {
            const { x, y, width, height } = one.getBoundingClientRect();
            return one.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }""",
    )
