// Goes through `complexity-bot setup` as a user would, and prints what the pages said.
// Usage: node register.cjs CHROMIUM URL
const { chromium } = require("playwright-core");

(async () => {
  const [executablePath, url] = process.argv.slice(2);
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"];
  const browser = await chromium.launch({ executablePath, args });
  try {
    const page = await browser.newPage();
    const submit = () => page.getByRole("button", { name: "Continue to GitHub" }).click();
    await page.goto(url);
    await page.getByLabel("Public address").fill("http://localhost:8080");
    await page.getByLabel("Organization").fill("acme");
    await submit();
    const mistake = await page.getByRole("alert").innerText();
    await page.getByLabel("Public address").fill("https://bot.example");
    await submit();
    await page.getByRole("link", { name: "Create GitHub App" }).click();
    const install = await page.getByRole("link", { name: "Install the App" }).getAttribute("href");
    console.log(JSON.stringify({ mistake, install }));
  } finally {
    await browser.close();
  }
})();
