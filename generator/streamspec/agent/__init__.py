"""What an agent does with a call: shows it while it is written, and checks it before it runs."""
