mod claims;
mod twins;
