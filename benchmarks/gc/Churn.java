/** Allocates short-lived objects, and keeps a window of them alive. Usage: Churn MILLIONS */
public class Churn {
    public static void main(String[] arguments) {
        Object[] window = new Object[20_000];
        long count = Long.parseLong(arguments[0]) * 1_000_000;
        for (long i = 0; i < count; i++) {
            window[(int) (i % window.length)] = new long[4 + (int) (i & 15)];
        }
    }
}
